package dev.safeexec.errorprone;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** The outcome of a run of javac with Error Prone, which finds the checks by service loading. */
record Compilation(boolean succeeded, List<Report> reports) {
  static final String ERRORS = "-Xep:ShellInjection -Xep:SplitCommandString";
  static final String ALL = ERRORS + " -Xep:ArgumentInjection";
  static final Path RESOURCES = Path.of("src/test/resources");

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final ThreadLocal<StandardJavaFileManager> FILES =
      ThreadLocal.withInitial(
          () -> JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));

  record Report(String file, long line, Diagnostic.Kind kind, String message) {}

  /** Compiles sources into a directory with only the checks that the flags name. */
  static Compilation of(Path output, String flags, Path... sources) {
    return of(output, List.of(), flags, sources);
  }

  /** The same, with more options for javac. They replace the usual ones of the same name. */
  static Compilation of(Path output, List<String> more, String flags, Path... sources) {
    String classPath = System.getProperty("java.class.path");
    List<String> options =
        new ArrayList<>(
            List.of(
                "-d",
                output.toString(),
                "-classpath",
                classPath + File.pathSeparator + output,
                "-processorpath",
                classPath,
                "-Xmaxerrs",
                "100000",
                "-Xmaxwarns",
                "100000",
                "-Xlint:-removal,-options",
                "-XDcompilePolicy=simple",
                "-XDshould-stop.ifError=FLOW",
                "-XDaddTypeAnnotationsToSymbol=true",
                "-Xplugin:ErrorProne -XepDisableAllChecks " + flags));
    options.addAll(more);
    if (!more.contains("-processor")) {
      options.add("-proc:none");
    }
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    boolean succeeded;
    // A file manager remembers the paths of every task that it has served.
    try (StandardJavaFileManager own =
        JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
      StandardJavaFileManager files = more.isEmpty() ? FILES.get() : own;
      succeeded =
          JAVAC
              .getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(sources))
              .call();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Compilation(
        succeeded,
        diagnostics.getDiagnostics().stream()
            .filter(each -> each.getKind() != Diagnostic.Kind.NOTE && each.getSource() != null)
            .map(each ->
                new Report(
                    Path.of(each.getSource().toUri()).getFileName().toString(),
                    each.getLineNumber(),
                    each.getKind(),
                    each.getMessage(Locale.ROOT)))
            .toList());
  }

  /** Compiles one class, named {@code Sample}, from its members. */
  static Compilation ofMembers(Path directory, String flags, String members) throws IOException {
    Path source = directory.resolve("Sample.java");
    Files.writeString(source, "import java.util.*; class Sample { " + members + "}");
    return of(directory, flags, source);
  }

  /** The source files in a directory under {@code cases}. */
  static Path[] cases(String directory) throws IOException {
    try (Stream<Path> files = Files.walk(RESOURCES.resolve("cases").resolve(directory))) {
      return files.filter(Files::isRegularFile).sorted().toArray(Path[]::new);
    }
  }

  List<String> messages() {
    return reports.stream().map(Report::message).toList();
  }
}
