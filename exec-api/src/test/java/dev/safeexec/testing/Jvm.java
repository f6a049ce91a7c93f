package dev.safeexec.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Starts a main class in a new JVM, on the engine under test. It uses {@link ProcessBuilder}, so
 * that the library does not judge itself.
 */
public final class Jvm {
  private final Class<?> main;
  private final List<String> launcher = new ArrayList<>();
  private final List<String> options =
      new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
  private final ProcessBuilder builder = new ProcessBuilder();
  private List<Path> classPath = testClassPath();
  private boolean nativeAccess = true;

  private Jvm(Class<?> main) {
    this.main = main;
    String engine = System.getProperty("safeexec.engine");
    if (engine != null) {
      options.add("-Dsafeexec.engine=" + engine);
    }
  }

  /** Describes a JVM with the tests' class path. */
  public static Jvm of(Class<?> main) {
    return new Jvm(main);
  }

  /** Returns the tests' class path. */
  public static List<Path> testClassPath() {
    return List.of(System.getProperty("java.class.path").split(File.pathSeparator)).stream()
        .map(Path::of)
        .toList();
  }

  /** Returns the jar or directory that holds a class. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Joins entries as a class path or module path. */
  public static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Adds JVM options. */
  public Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Leaves out the option that allows native access. */
  public Jvm withoutNativeAccess() {
    nativeAccess = false;
    return this;
  }

  /** Replaces the class path. */
  public Jvm classPath(List<Path> entries) {
    classPath = entries;
    return this;
  }

  /** Puts a program such as {@code unshare} in front of {@code java}. */
  public Jvm under(String... command) {
    launcher.addAll(List.of(command));
    return this;
  }

  /** Changes the environment or the directory. */
  public Jvm with(Consumer<ProcessBuilder> change) {
    change.accept(builder);
    return this;
  }

  /** Returns the command line. */
  public List<String> argv(String... args) {
    var argv = new ArrayList<>(launcher);
    argv.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    argv.addAll(options);
    if (nativeAccess) {
      argv.add("--enable-native-access=ALL-UNNAMED");
    }
    argv.addAll(List.of("-cp", join(classPath), main.getName()));
    argv.addAll(List.of(args));
    return argv;
  }

  /** Starts it. */
  public Running start(String... args) throws IOException {
    Path errors = Files.createTempFile("jvm", ".stderr");
    Process process = builder.command(argv(args)).redirectError(errors.toFile()).start();
    return new Running(process, process.inputReader(UTF_8), errors);
  }

  /** Runs it to its end, expects exit code 0 and returns the lines of its stdout. */
  public List<String> run(String... args) throws IOException, InterruptedException {
    try (Running jvm = start(args)) {
      return jvm.finish();
    }
  }

  /** A started JVM. Closing it kills it. */
  public record Running(Process process, BufferedReader stdout, Path errors)
      implements AutoCloseable {

    /** Reads one line of stdout, and fails with stderr if there is none. */
    public String readLine() throws IOException {
      String line = stdout.readLine();
      assertThat(line).as("a line; stderr: %s", stderr()).isNotNull();
      return line;
    }

    /** Closes stdin, expects exit code 0 and returns the remaining lines of stdout. */
    public List<String> finish() throws IOException, InterruptedException {
      process.getOutputStream().close();
      List<String> lines = stdout.lines().toList();
      assertThat(process.waitFor())
          .as("exit code; stdout: %s; stderr: %s", lines, stderr())
          .isZero();
      return lines;
    }

    /** Returns stderr so far. */
    public String stderr() throws IOException {
      return new String(Files.readAllBytes(errors), UTF_8);
    }

    @Override
    public void close() throws IOException {
      process.destroyForcibly().onExit().join();
      Files.delete(errors);
    }
  }
}
