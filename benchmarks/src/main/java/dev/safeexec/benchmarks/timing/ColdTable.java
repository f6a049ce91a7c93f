package dev.safeexec.benchmarks.timing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.nuprocess.NuAbstractProcessHandler;
import com.zaxxer.nuprocess.NuProcessBuilder;
import dev.safeexec.Exec;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.command.Command;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.PumpStreamHandler;
import org.zeroturnaround.exec.ProcessExecutor;

/** The life of a JVM that captures one {@code echo}, with only its library's jars at hand. */
public final class ColdTable {
  private static final String BASELINE = "ProcessBuilder";
  private static final Path TARGET =
      Path.of(System.getProperty("java.class.path")).toAbsolutePath().resolveSibling("");

  private ColdTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    Path mains = packMains(options.scratch());
    List<String> ours = options.java(classPath(mains, "exec-api", "guava"), Ours.class);
    List<String> jdk = options.java(classPath(mains), Jdk.class);
    var rows = new LinkedHashMap<String, List<String>>();
    rows.put(BASELINE, jdk);
    rows.put("linux", ours);
    rows.put("portable", with(ours, "-Dsafeexec.engine=portable"));
    rows.put("commons-exec", options.java(classPath(mains, "commons-exec"), Commons.class));
    rows.put(
        "zt-exec", options.java(classPath(mains, "zt-exec", "slf4j-api", "slf4j-nop"), Zt.class));
    rows.put("NuProcess", options.java(classPath(mains, "nuprocess", "jna"), Nu.class));
    rows.put("One native call, and no child", options.java(classPath(mains), NativeCall.class));
    rows.put("linux, with an AOT cache", cached(ours, options.scratch().resolve("ours.aot")));
    rows.put(
        "ProcessBuilder, with an AOT cache", cached(jdk, options.scratch().resolve("jdk.aot")));

    var samplers = new LinkedHashMap<String, Callable<Double>>();
    rows.forEach((title, argv) -> samplers.put(title, () -> time(argv)));
    Map<String, Double> nanos = Interleaving.medians(samplers, options.seconds());
    double baseline = Objects.requireNonNull(nanos.get(BASELINE));
    Markdown.heading(
        "A new JVM that runs one command", List.of("Library", "ms", "Times ProcessBuilder's"));
    nanos.forEach((title, time) ->
        Markdown.row(List.of(title, Markdown.figure(time / 1e6), Markdown.ratio(time / baseline))));
  }

  /** An AOT cache takes no directory on the class path, and this jar names every peer's. */
  private static Path packMains(Path scratch) {
    Path jar = scratch.resolve("cold.jar");
    String classes = TARGET.resolve("classes").toString();
    String folder = ColdTable.class.getPackageName().replace('.', '/');
    int exit =
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(System.out, System.err, "-cf", jar.toString(), "-C", classes, folder);
    checkState(exit == 0, "jar failed");
    return jar;
  }

  private static String classPath(Path mains, String... jars) {
    return Stream.concat(
            Stream.of(mains), Stream.of(jars).map(jar -> TARGET.resolve("lib/" + jar + ".jar")))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static List<String> with(List<String> java, String... options) {
    var argv = new ArrayList<>(java);
    argv.addAll(1, List.of(options));
    return argv;
  }

  /** Makes a cache from one run, and returns the command that insists on using it. */
  private static List<String> cached(List<String> java, Path cache) {
    Command.of(with(java, "-XX:AOTCacheOutput=" + cache)).run();
    return with(java, "-XX:AOTMode=on", "-XX:AOTCache=" + cache);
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

  /** The least that any library pays to reach the C library. */
  static final class NativeCall {
    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Throwable {
      Linker linker = Linker.nativeLinker();
      MethodHandle getpid =
          linker.downcallHandle(
              linker.defaultLookup().findOrThrow("getpid"),
              FunctionDescriptor.of(ValueLayout.JAVA_INT));
      System.out.println((int) getpid.invokeExact() > 0 ? "hi" : "no pid");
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
