import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.*;

/** Arrays and lists, however they are put together, and wherever they go. */
abstract class Argvs {
  abstract void run(String... argv);

  abstract void runAll(List<String> argv);

  abstract void start(String program, String... args);

  abstract void fill(List<String> argv);

  void lists(String v, boolean b, List<String> given) {
    List<String> front = new ArrayList<>();
    front.add("ls " + v); // SHELL
    front.add(0, "-c");
    front.add(0, "sh");
    new ProcessBuilder(front);
    List<String> replaced = Arrays.asList("sh", "-c", "true");
    replaced.set(2, v); // SHELL
    new ProcessBuilder(replaced);
    List<String> repaired = Arrays.asList("sh", "-c", v);
    repaired.set(2, "true");
    new ProcessBuilder(repaired);
    List<String> cleared = Lists.newArrayList("sh", "-c");
    cleared.clear();
    Collections.addAll(cleared, "ls", v);
    new ProcessBuilder(cleared);
    LinkedList<String> deque = new LinkedList<>(given);
    deque.addFirst("/c");
    deque.addFirst("cmd");
    new ProcessBuilder(deque); // SHELL `given`
    new ProcessBuilder(ImmutableList.<String>builder().add("sh", "-c").add(v).build()); // SHELL
    new ProcessBuilder(Stream.concat(Stream.of("sh", "-c"), Stream.of(v)).toList()); // SHELL
    new ProcessBuilder(Stream.of("sh", "-c", v).filter(Objects::nonNull).toArray(String[]::new)); // SHELL
    new ProcessBuilder(Stream.of("sh", "-c", "true", v).map(String::trim).collect(Collectors.toList()));
    new ProcessBuilder(new ArrayList<String>() {{ add("sh"); add("-c"); add(v); }}); // SHELL
    List<String> filled = new ArrayList<>(List.of("sh", "-c"));
    fill(filled); // SHELL
    new ProcessBuilder(filled);
    List<String> complete = new ArrayList<>(List.of("cmd", "/c", "dir"));
    fill(complete);
    new ProcessBuilder(complete);
  }

  void branches(String v, boolean b, boolean[] flags) {
    List<String> either = new ArrayList<>();
    if (b) {
      either.addAll(List.of("sh", "-c", "cat \"$0\""));
    } else {
      either.addAll(List.of("grep", "-c"));
    }
    either.add(v);
    new ProcessBuilder(either);
    List<String> many = new ArrayList<>(List.of("docker", "run"));
    if (flags[0]) many.add("--rm");
    if (flags[1]) many.add("-i");
    if (flags[2]) Collections.addAll(many, "-v", v);
    if (flags[3]) Collections.addAll(many, "-e", v);
    if (flags[4]) Collections.addAll(many, "-w", v);
    if (flags[5]) Collections.addAll(many, "-u", v);
    if (flags[6]) many.add(0, "sudo");
    many.addAll(List.of("alpine", "python3", "-c"));
    many.add(v); // SHELL
    new ProcessBuilder(many);
  }

  void arrays(String v, String[] given) throws IOException {
    String[] counted = new String[3];
    int i = 0;
    counted[i++] = "sh";
    counted[i++] = "-c";
    counted[i++] = v; // SHELL
    Runtime.getRuntime().exec(counted);
    String[] backwards = new String[4];
    backwards[3] = v;
    backwards[2] = "cat \"$0\"";
    backwards[1] = "-c";
    backwards[0] = "sh";
    Runtime.getRuntime().exec(backwards);
    String[] prefix = {"sh", "-c"};
    String[] longer = Arrays.copyOf(prefix, prefix.length + 1);
    longer[longer.length - 1] = v; // SHELL
    Runtime.getRuntime().exec(longer);
    String[] copied = new String[given.length + 2];
    copied[0] = "cmd";
    copied[1] = "/c";
    System.arraycopy(given, 0, copied, 2, given.length); // SHELL
    Runtime.getRuntime().exec(copied);
    String[] plain = new String[given.length + 1];
    plain[0] = "bash";
    System.arraycopy(given, 0, plain, 1, given.length);
    Runtime.getRuntime().exec(plain);
    String[] template = {"sh", "-c", null};
    String[] clone = template.clone();
    clone[2] = v; // SHELL
    Runtime.getRuntime().exec(clone);
    for (String[] argv : new String[][] {{"sh", "-c", "a"}, {"ls", v}}) {
      Runtime.getRuntime().exec(argv);
    }
    Runtime.getRuntime().exec(new String[] {"make"}, new String[] {"A=" + v});
  }

  void liveLists(String v) throws IOException {
    List<String> shared = new ArrayList<>();
    ProcessBuilder builder = new ProcessBuilder(shared);
    shared.add("sh");
    builder.command().add("-c");
    shared.add(v); // SHELL
    ProcessBuilder reused = new ProcessBuilder("sh", "-c");
    reused.command("ls");
    reused.command().add(v);
    List<String> later = new ArrayList<>(List.of("sh", "-c"));
    ProcessBuilder given = new ProcessBuilder().command(later);
    later.add(v); // SHELL
    given.start();
  }

  void helpers(String v) {
    launch("sh", "-c", "cat \"$0\"", v);
    launch("sh", "-c", v); // SHELL
    List<String> argv = prefix();
    argv.add(v); // SHELL
    runAll(argv);
    indexed("git", "-c", v);
    indexed("sh", "-c", "cat \"$0\"", v);
    indexed("sh", "-c", v); // SHELL
  }

  private List<String> prefix() { return new ArrayList<>(List.of("bash", "-c")); }

  private void launch(String... args) {
    List<String> argv = new ArrayList<>(List.of("nice"));
    argv.addAll(Arrays.asList(args));
    new ProcessBuilder(argv);
  }

  private void indexed(String... args) {
    String[] argv = new String[args.length + 1];
    argv[0] = "sudo";
    System.arraycopy(args, 0, argv, 1, args.length);
    new ProcessBuilder(argv);
  }

  String[] builtHere(String v, Queue<List<String>> queue) {
    run("sh", "-c", v); // SHELL
    start("sh", "-c", v); // SHELL
    runAll(List.of("ssh", v, "ls " + v)); // SHELL
    queue.add(List.of("sh", "-c", v)); // SHELL
    String[] unused = {"sh", "-c", v}; // SHELL
    return new String[] {"cmd", "/c", v}; // SHELL
  }

  boolean onlyLookedAt(String v, List<String> actual, Logger logger) {
    String[] shown = {"sh", "-c", v};
    logger.info(Arrays.toString(shown) + String.join(" ", List.of("sh", "-c", v)));
    System.out.println(List.of("sh", "-c", v));
    System.out.printf("%s %s %s", "sh", "-c", v);
    org.assertj.core.api.Assertions.assertThat(actual).containsExactly("sh", "-c", v);
    org.junit.jupiter.api.Assertions.assertEquals(List.of("sh", "-c", v), actual);
    runAll(List.of("powershell", v));
    runAll(List.of("awk", v));
    return actual.equals(List.of("sh", "-c", v)) || Arrays.equals(shown, new String[] {"sh", "-c", v});
  }

  void splitting(String v, int n, List<String> given) throws IOException {
    Runtime.getRuntime().exec("ls " + v, null, new File(".")); // SPLIT Runtime.exec cuts into words
    Runtime.getRuntime().exec("sh -c " + v); // SPLIT
    Runtime.getRuntime().exec(String.join(" ", given)); // SPLIT
    new ProcessBuilder(v.trim().split("\\s+")); // SPLIT String.split
    new ProcessBuilder(Splitter.on(' ').omitEmptyStrings().splitToList("ls " + v)); // SPLIT
    new ProcessBuilder(Pattern.compile(" +").split("ls " + v)); // SPLIT
    new ProcessBuilder(Arrays.stream(("ls " + v).split(" ")).map(String::trim).toList()); // SPLIT
    new ProcessBuilder(("ls," + v).split(",")); // SPLIT
    List<String> argv = new ArrayList<>();
    StringTokenizer tokens = new StringTokenizer("ls " + v); // SPLIT
    while (tokens.hasMoreTokens()) {
      argv.add(tokens.nextToken());
    }
    new ProcessBuilder(argv);
    run(("git log -1 " + v).split(" ")); // SPLIT
    run(v.split(" "));
    new ProcessBuilder(("head -n " + n).split(" "));
    new ProcessBuilder("kill", v.split(" ")[1]);
    List<String> files = new ArrayList<>(List.of("ls"));
    files.addAll(List.of(v.split(",")));
    new ProcessBuilder(files);
    List<String> shell = new ArrayList<>(List.of(("timeout " + n + " sh -c").split(" ")));
    shell.add(v); // SHELL
    new ProcessBuilder(shell);
  }

  void standardInput(String v, InputStream given) throws IOException {
    Process shell = Runtime.getRuntime().exec("su");
    DataOutputStream out = new DataOutputStream(shell.getOutputStream());
    out.writeBytes("id\n");
    out.writeBytes("rm " + v + "\n"); // SHELL standard input
    new ProcessBuilder("bash", "-s", "a").start().outputWriter().append("a").append(v); // SHELL
    new PrintWriter(new ProcessBuilder("python3", "-").start().getOutputStream(), true).printf("%s", v); // SHELL
    new ProcessBuilder("ssh", "host", "bash -s").start().getOutputStream().write(v.getBytes(StandardCharsets.UTF_8)); // SHELL
    given.transferTo(new ProcessBuilder("sudo", "sh").inheritIO().start().getOutputStream()); // SHELL
    send(new ProcessBuilder("cmd").start(), v); // SHELL
    new ProcessBuilder("sh").start().getOutputStream().write("id".getBytes(StandardCharsets.UTF_8));
    new ProcessBuilder("python3", "tool.py").start().outputWriter().write(v);
    new ProcessBuilder("perl", "-ne", "print").start().outputWriter().write(v);
    new ProcessBuilder("ssh", "host", "cat > f").start().outputWriter().write(v);
    new ProcessBuilder("ssh", "host", "bash", "-c", "cat").start().outputWriter().write(v);
    new ProcessBuilder("sort").start().outputWriter().write(v);
  }

  private void send(Process process, String line) throws IOException {
    process.outputWriter().write(line);
  }

  static class Session {
    private final Writer input;

    Session() throws IOException {
      input = new BufferedWriter(new OutputStreamWriter(new ProcessBuilder("bash").start().getOutputStream()));
    }

    void enter(String directory) throws IOException {
      input.write("cd " + directory); // SHELL
    }
  }
}
