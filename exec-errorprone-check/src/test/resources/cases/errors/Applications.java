import com.google.common.base.Splitter;
import com.google.common.collect.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;
import org.apache.commons.exec.*;
import org.zeroturnaround.exec.ProcessExecutor;

/** Launches as applications write them, mixing several features in each. */
class Applications {
  static class Backup {
    enum Format {
      ZIP("zip -r"), TAR("tar cf");
      final String tool;
      Format(String tool) { this.tool = tool; }
    }
    private enum Probe {
      DISK("df -h"), MEMORY("free -m");
      private final String script;
      Probe(String script) { this.script = script; }
      String script() { return script; }
    }
    private static final Map<String, String> ACTIONS = Map.of("up", "make up", "down", "make down");
    private static final Map<String, String> FILLED = new HashMap<>();
    private static final String[] BASH = {"/bin/bash", "-o", "pipefail", "-c"};
    static { FILLED.put("a", "ls | wc -l"); }

    void a(Format format) throws Exception { new ProcessBuilder("sh", "-c", format.tool + " out .").start(); }
    void b(Probe probe) throws Exception { new ProcessBuilder("sh", "-c", probe.script()).start(); }
    void c(String key) throws Exception { new ProcessBuilder("sh", "-c", ACTIONS.getOrDefault(key, "true")).start(); }
    void d(String key) throws Exception { new ProcessBuilder("sh", "-c", ACTIONS.getOrDefault(key, key)).start(); } // SHELL
    void e(String key) throws Exception { new ProcessBuilder("sh", "-c", FILLED.get(key)).start(); }
    void f(String v) throws Exception {
      String[] argv = Arrays.copyOf(BASH, BASH.length + 1);
      argv[BASH.length] = "cat " + v; // SHELL
      Runtime.getRuntime().exec(argv);
    }
    void g(String v) throws Exception {
      String[] argv = new String[BASH.length + 1];
      System.arraycopy(BASH, 0, argv, 0, BASH.length);
      argv[argv.length - 1] = "cat " + v; // SHELL
      Runtime.getRuntime().exec(argv);
    }
    void h(String v) throws Exception {
      new ProcessBuilder(Stream.concat(Arrays.stream(BASH), Stream.of("cat " + v)).toList()).start(); // SHELL
    }
    void i(String v) throws Exception {
      new ProcessBuilder(ImmutableList.<String>builder().add(BASH).add("cat " + v).build()).start(); // SHELL
    }
    void j(String v) throws Exception {
      new ProcessBuilder(ObjectArrays.concat(BASH, "cat " + v)).start(); // SHELL
    }
    void k(String v) throws Exception {
      Deque<String> argv = new ArrayDeque<>();
      argv.addLast("cat " + v); // SHELL
      argv.addFirst("-c");
      argv.addFirst("sh");
      new ProcessBuilder(new ArrayList<>(argv)).start();
    }
    void l(String v, boolean root) throws Exception {
      List<String> argv = Lists.newArrayList("sh", "-c", "cat " + v); // SHELL
      if (root) argv.add(0, "sudo");
      new ProcessBuilder(argv).start();
    }
    void m(String v) throws Exception {
      List<String> argv = new ArrayList<>();
      Collections.addAll(argv, "dash", "-ec", "ls " + v); // SHELL
      Runtime.getRuntime().exec(argv.toArray(String[]::new));
    }
    void n(String v) throws Exception {
      String[] argv = new String[3];
      int i = 0;
      argv[i++] = "sh";
      argv[i++] = "-c";
      argv[i++] = "ls " + v; // SHELL
      Runtime.getRuntime().exec(argv);
    }
  }

  static class Text {
    void a(Optional<String> v) throws Exception { new ProcessBuilder("sh", "-c", "ls " + v.orElse(".")).start(); } // SHELL
    void b(Optional<Integer> v) throws Exception { new ProcessBuilder("sh", "-c", "head -" + v.orElse(1)).start(); }
    void c(List<Long> pids) throws Exception {
      Runtime.getRuntime().exec("kill " + pids.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
    void d(int[] cpus) throws Exception {
      Runtime.getRuntime().exec("taskset -c " + Arrays.stream(cpus).mapToObj(Integer::toString).collect(Collectors.joining(",")) + " make");
    }
    void e(String v) throws Exception { Runtime.getRuntime().exec("kill " + Integer.parseInt(v)); }
    void f(String v) throws Exception { Runtime.getRuntime().exec("head -c " + v.length()); }
    void g(String v) throws Exception {
      StringJoiner steps = new StringJoiner(" && ").add("cd /srv").add("git checkout " + v);
      new ProcessBuilder("sh", "-c", steps.toString()).start(); // SHELL
    }
    void h(String v) throws Exception {
      StringWriter text = new StringWriter();
      new PrintWriter(text).printf("ls %s", v);
      new ProcessBuilder("sh", "-c", text.toString()).start(); // SHELL
    }
    void i(String v) throws Exception {
      StringBuffer script = new StringBuffer("ls ");
      script.insert(0, v);
      new ProcessBuilder("sh", "-c", script.toString()).start(); // SHELL
    }
    void j(String v) throws Exception {
      StringBuilder script = new StringBuilder("ls ");
      addTo(script, v);
      new ProcessBuilder("sh", "-c", script.toString()).start(); // SHELL
    }
    private void addTo(StringBuilder script, String word) { script.append(word); }
    void k(TimeUnit unit, java.time.Duration d) throws Exception {
      new ProcessBuilder("sh", "-c", "sleep " + d.toSeconds() + unit.name().toLowerCase(Locale.ROOT).substring(0, 1)).start();
    }
    void l(String v) throws Exception {
      String script = "true";
      try { script = Files.readString(Path.of(v)); } catch (IOException e) { System.out.println(e); }
      new ProcessBuilder("sh", "-c", script).start(); // SHELL
    }
    void m(String v) throws Exception {
      String now = "true";
      for (int i = 0; i < 2; i++) {
        new ProcessBuilder("sh", "-c", now).start(); // SHELL
        now = v;
      }
    }
    void n(String v) throws Exception {
      Supplier<String> script = () -> "ls " + v;
      new ProcessBuilder("sh", "-c", script.get()).start(); // SHELL
    }
    void o(int n) throws Exception {
      Function<Integer, String> script = k -> "seq " + k + " | wc";
      new ProcessBuilder("sh", "-c", script.apply(n)).start();
    }
    void p(String v) throws Exception { new ProcessBuilder("sh", "-c", "ls '" + v.replace("'", "'\\''") + "'").start(); } // SHELL
    void q(int n) throws Exception { new ProcessBuilder("sh", "-c", "echo " + "-".repeat(n).strip()).start(); }
    void r(java.math.BigDecimal n, Boolean b) throws Exception { new ProcessBuilder("sh", "-c", "echo " + n.toPlainString() + b).start(); }
    void s(Object v) throws Exception { new ProcessBuilder("sh", "-c", "echo " + Objects.toString(v)).start(); } // SHELL
    void t(String v) throws Exception { new ProcessBuilder("sh", "-c", Objects.requireNonNullElse(v, "ls")).start(); } // SHELL
    void u() throws Exception { new ProcessBuilder("sh", "-c", "ls /tmp/" + UUID.randomUUID().toString() + System.nanoTime()).start(); }
    void v() throws Exception { new ProcessBuilder("sh", "-c", "ls" + System.lineSeparator() + "pwd " + File.separator).start(); }
    void w(String v) throws Exception { new ProcessBuilder("sh", "-c", "echo " + (v == null) + v.hashCode()).start(); }
    void x(List<String> v) throws Exception {
      new ProcessBuilder("sh", "-c", v.stream().reduce("true", (a, b) -> a + ";" + b)).start(); // SHELL
    }
    void y(byte[] v) throws Exception { new ProcessBuilder("sh", "-c", new String(v, StandardCharsets.UTF_8)).start(); } // SHELL
    void z(String v) throws Exception {
      for (Map.Entry<String, String> e : Map.of("a", "ls", "b", "pwd").entrySet()) new ProcessBuilder("sh", "-c", e.getValue() + " > " + e.getKey()).start();
    }
  }

  static class Launching {
    private static final String SHELL = System.getProperty("os.name").startsWith("Win") ? "cmd.exe" : "/bin/sh";
    private static final String FLAG = SHELL.equals("cmd.exe") ? "/c" : "-c";
    record Job(String name, String script) {}
    private record Step(String script) {}

    void a(String v) throws Exception { new ProcessBuilder(SHELL, FLAG, "dir " + v).start(); } // SHELL
    void b(Job job) throws Exception { new ProcessBuilder(SHELL, FLAG, job.script()).start(); } // SHELL
    void c() throws Exception {
      for (Step step : List.of(new Step("ls | wc"), new Step("pwd"))) new ProcessBuilder(SHELL, FLAG, step.script()).start();
    }
    void d(String v, ExecutorService pool) {
      pool.submit(new Callable<Process>() {
        @Override public Process call() throws Exception { return Runtime.getRuntime().exec("ls " + v); } // SPLIT
      });
    }
    void e(String v) throws Exception { new ProcessBuilder(Splitter.on(' ').splitToList("ls " + v)).start(); } // SPLIT
    void f(String v) throws Exception {
      StringTokenizer words = new StringTokenizer("ls " + v); // SPLIT
      List<String> argv = new ArrayList<>();
      while (words.hasMoreTokens()) argv.add(words.nextToken());
      new ProcessBuilder(argv).start();
    }
    void g(String v) throws Exception { new ProcessBuilder(List.of(("ls " + v).trim().split("\\s+"))).start(); } // SPLIT
    void h(String v) throws Exception {
      ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cat", "--", v), new ProcessBuilder("sh", "-c", "grep " + v))); // SHELL
    }
    void i(String v) throws Exception {
      Process shell = Runtime.getRuntime().exec("su");
      DataOutputStream in = new DataOutputStream(shell.getOutputStream());
      in.writeBytes("chmod 777 " + v + "\n"); // SHELL
    }
    void j(String v) throws Exception {
      Process shell = new ProcessBuilder("bash", "-s").start();
      try (PrintWriter in = new PrintWriter(shell.outputWriter())) { in.println("ls " + v); } // SHELL
    }
    void k(String v) throws Exception {
      Process python = new ProcessBuilder("python3", "tool.py").start();
      python.outputWriter().write(v);
    }
    void l(String v) throws Exception {
      new ProcessExecutor().command("bash").redirectInput(new ByteArrayInputStream(("ls " + v).getBytes(StandardCharsets.UTF_8))).execute(); // SHELL
    }
    void m(String v) throws Exception {
      CommandLine line = CommandLine.parse("bash -c");
      line.addArgument("ls " + v, false); // SHELL
      DefaultExecutor.builder().get().execute(line);
    }
    void n(File v) throws Exception { DefaultExecutor.builder().get().execute(CommandLine.parse("lpr ${file}", Map.of("file", v))); }
    void o(String v) throws Exception { new ProcessBuilder("kubectl", "exec", v, "-c", v, "--", "ls", v).start(); }
    void p(String v) throws Exception { new ProcessBuilder("kubectl", "-n", v, "exec", "web", "--", "ash", "-c", "ls " + v).start(); } // SHELL
    void q(String v) throws Exception { new ProcessBuilder("docker", "run", "--rm", "-v", v + ":/w", "-e", "A=" + v, "alpine", "sh", "-c", "ls /w").start(); }
    void r(String v) throws Exception { new ProcessBuilder("nice", "-n", "5", "nohup", "python3.12", "-u", "-c", "print(" + v + ")").start(); } // SHELL
    void s(String v) throws Exception { new ProcessBuilder("perl", "-pi", "-e", "s/a/" + v + "/", "file").start(); } // SHELL
    void t(String v) throws Exception { new ProcessBuilder("perl", "-ne", "print if /a/", v).start(); }
    void u(String v) throws Exception { new ProcessBuilder("node", "server.js", "-e", v).start(); }
    void v(String v) throws Exception { new ProcessBuilder("ssh", "--", v, "uptime").start(); }
    void w(String v) throws Exception { new ProcessBuilder("ssh", "host", "ls", v).start(); } // SHELL
    void x(String v) throws Exception { new ProcessBuilder("find", ".", "-name", v, "-exec", "sh", "-c", "wc \"$1\"", "sh", "{}", ";").start(); }
    void y(String v) throws Exception { new ProcessBuilder("bash", "--noprofile", "--norc", "-eu", "-o", "pipefail", "-c", v).start(); } // SHELL
    void z(String v) throws Exception { new ProcessBuilder(Path.of("/bin", "sh").toString(), "-c", "ls " + v).start(); } // SHELL
    void env(String v) throws Exception {
      new ProcessBuilder(System.getenv().getOrDefault("SHELL", "/bin/sh"), "-c", "ls " + v).start(); // SHELL
    }
    boolean compared(List<String> seen, String v) { return seen.equals(List.of("sh", "-c", v)); }
    void logged(String v) { System.out.println(Arrays.toString(new String[] {"sh", "-c", v})); }
    void passed(String[] argv, List<String> more) throws Exception {
      List<String> all = new ArrayList<>(Arrays.asList(argv));
      all.addAll(more);
      new ProcessBuilder(all).start();
    }
    void replaced(String v) throws Exception {
      ProcessBuilder builder = new ProcessBuilder("sh", "-c", "true");
      builder.command().set(2, v); // SHELL
      builder.start();
    }
    void cleared(String v) throws Exception {
      List<String> argv = new ArrayList<>(List.of("sh", "-c", "true"));
      new ProcessBuilder(argv).start();
      argv.clear();
      argv.add("grep"); argv.add("-c"); argv.add(v);
      new ProcessBuilder(argv).start();
    }
    void reference(List<String> lines) { each(lines, Runtime.getRuntime()::exec); } // SPLIT
    interface Launch { Process of(String line) throws IOException; }
    void each(List<String> lines, Launch launch) {}
  }
}
