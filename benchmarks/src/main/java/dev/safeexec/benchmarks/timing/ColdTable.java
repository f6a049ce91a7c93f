package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.nuprocess.NuAbstractProcessHandler;
import com.zaxxer.nuprocess.NuProcessBuilder;
import dev.safeexec.Exec;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.PumpStreamHandler;
import org.zeroturnaround.exec.ProcessExecutor;

/** The life of a JVM that captures one {@code echo}, with only its library's jars at hand. */
public final class ColdTable {
  private ColdTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    var samplers = new LinkedHashMap<Contestant, Callable<Double>>();
    for (Contestant contestant :
        options.columns(
            Contestant.LINUX,
            Contestant.PORTABLE,
            Contestant.JDK,
            Contestant.COMMONS,
            Contestant.ZT,
            Contestant.NU_BLOCKING)) {
      List<String> argv = command(contestant, options);
      samplers.put(contestant, () -> time(argv));
    }
    var times = new Times(Interleaving.medians(samplers, options.seconds() / 2));
    Markdown.heading(
        "A new JVM that runs one command", List.of("Library", "ms", "Times ProcessBuilder's"));
    times
        .nanos()
        .forEach((contestant, nanos) ->
            Markdown.row(
                List.of(
                    contestant.title(),
                    Markdown.figure(nanos / 1e6),
                    Markdown.ratio(nanos / times.of(Contestant.JDK)))));
  }

  private static List<String> command(Contestant contestant, Options options) {
    List<String> argv =
        switch (contestant) {
          case LINUX, PORTABLE -> options.java(classPath("exec-api", "guava"), Ours.class);
          case JDK -> options.java(classPath(), Jdk.class);
          case COMMONS -> options.java(classPath("commons-exec"), Commons.class);
          case ZT -> options.java(classPath("zt-exec", "slf4j-api", "slf4j-nop"), Zt.class);
          case NU_BLOCKING -> options.java(classPath("nuprocess", "jna"), Nu.class);
          default ->
              throw new IllegalArgumentException("This table has no row for " + contestant.id());
        };
    if (contestant == Contestant.PORTABLE) {
      argv.add(1, "-Dsafeexec.engine=portable");
    }
    return argv;
  }

  private static String classPath(String... jars) {
    Path target = Path.of(System.getProperty("java.class.path")).resolveSibling("classes");
    return Stream.concat(
            Stream.of(target),
            Stream.of(jars).map(jar -> target.resolveSibling("lib/" + jar + ".jar")))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static double time(List<String> argv) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process jvm = new ProcessBuilder(argv).redirectErrorStream(true).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.waitFor() != 0 || !output.endsWith("hi\n")) {
      System.err.println(argv + " failed: " + output);
      return Double.NaN;
    }
    return (double) (System.nanoTime() - start);
  }

  static final class Ours {
    public static void main(String[] args) throws IOException {
      System.out.write(Exec.file("echo", "hi").stdout().bytes());
    }
  }

  static final class Jdk {
    public static void main(String[] args) throws IOException, InterruptedException {
      Process echo = new ProcessBuilder("echo", "hi").start();
      System.out.write(echo.getInputStream().readAllBytes());
      echo.waitFor();
    }
  }

  static final class Commons {
    public static void main(String[] args) throws IOException {
      var stdout = new ByteArrayOutputStream();
      DefaultExecutor executor = DefaultExecutor.builder().get();
      executor.setStreamHandler(new PumpStreamHandler(stdout));
      executor.execute(new CommandLine("echo").addArgument("hi"));
      stdout.writeTo(System.out);
    }
  }

  static final class Zt {
    public static void main(String[] args) throws Exception {
      System.out.write(new ProcessExecutor("echo", "hi").readOutput(true).execute().output());
    }
  }

  static final class Nu extends NuAbstractProcessHandler {
    public static void main(String[] args) {
      new NuProcessBuilder(new Nu(), "echo", "hi").run();
    }

    @Override
    public void onStdout(ByteBuffer buffer, boolean closed) {
      while (buffer.hasRemaining()) {
        System.out.write(buffer.get());
      }
    }
  }
}
