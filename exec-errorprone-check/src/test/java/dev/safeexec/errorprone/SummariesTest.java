package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What one compilation has found out serves the next. */
@Timeout(120)
class SummariesTest {
  private static final String WARNINGS =
      "-Xep:ShellInjection:WARN -Xep:SplitCommandString:WARN -Xep:ArgumentInjection";
  private static final String WRAPPER =
      "package lib; public class Sh { public static void run(String s) { new ProcessBuilder(\"sh\", \"-c\", s); } }";
  private static final String CALLER =
      "package app; class App { void f(String v) { lib.Sh.run(\"ls \" + v); } }";

  @TempDir Path directory;
  private Path classes;
  private Path summaries;

  @BeforeEach
  void makeOutput() throws IOException {
    classes = Files.createDirectory(directory.resolve("clässes here"));
    summaries = classes.resolve("META-INF/safe-exec-lint.summaries");
  }

  private Path source(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private List<String> compile(String name, String text) throws IOException {
    Compilation compilation = Compilation.of(classes, WARNINGS, source(name, text));
    assertThat(compilation.succeeded()).as("%s", compilation).isTrue();
    return compilation.messages();
  }

  @Test
  void eachFileCompiledAloneGetsTheFindingsOfAFullBuild() throws IOException {
    Path[] sources = Compilation.cases("flow");
    Compilation full = Compilation.of(classes, WARNINGS, sources);
    assertThat(full.succeeded()).isTrue();

    for (Path source : sources) {
      assertThat(Compilation.of(classes, WARNINGS, source).reports())
          .as(source.toString())
          .containsExactlyInAnyOrderElementsOf(
              full.reports().stream().filter(report -> source.endsWith(report.file())).toList());
    }
  }

  @Test
  void aWrapperInAJarIsCheckedFromTheClassPathAndTheModulePath() throws IOException {
    Compilation.of(
        classes,
        List.of("-classpath", ""),
        WARNINGS,
        source("lib/module-info.java", "module lib { exports lib; }"),
        source("lib/Sh.java", WRAPPER));
    String jar = directory.resolve("lib.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", classes.toString(), ".");
    Path caller = source("app/App.java", CALLER);
    Path module = source("app/module-info.java", "module app { requires lib; }");

    for (Compilation compilation :
        List.of(
            Compilation.of(directory.resolve("one"), List.of("-classpath", jar), WARNINGS, caller),
            Compilation.of(
                directory.resolve("two"),
                List.of("--module-path", jar),
                WARNINGS,
                module,
                caller))) {
      assertThat(compilation.messages())
          .singleElement()
          .asString()
          .contains("Sh.run passes it to sh (Sh.java:1)");
    }
  }

  @Test
  void aWrapperThatWasMadeSafeLeavesNoSummaryBehind() throws IOException {
    compile("Sh.java", WRAPPER);
    assertThat(compile("App.java", CALLER)).hasSize(1);

    compile("Sh.java", "package lib; public class Sh { public static void run(String s) {} }");

    assertThat(compile("App.java", CALLER)).isEmpty();
    assertThat(summaries).doesNotExist();
  }

  @Test
  void whatADeletedClassSaidIsForgotten() throws IOException {
    String caller = "package lib; class App { void f(Runner r, String v) { r.run(v); } }";
    compile("Runner.java", "package lib; public interface Runner { void run(String s); }");
    compile(
        "Sh.java",
        "package lib; class Sh implements Runner { public void run(String s) { new ProcessBuilder(\"sh\", \"-c\", s); } }");
    assertThat(compile("App.java", caller)).hasSize(1);

    Files.delete(classes.resolve("lib/Sh.class"));

    assertThat(compile("App.java", caller)).isEmpty();
  }

  @Test
  void summariesOfAnotherVersionAreIgnored() throws IOException {
    compile("Sh.java", WRAPPER);
    Files.writeString(
        summaries, Files.readString(summaries).replaceFirst("summaries \\d+", "summaries 999"));

    assertThat(compile("App.java", CALLER)).isEmpty();
  }

  @Test
  void aDamagedFileDoesNotStopTheBuild() throws IOException {
    compile("Sh.java", WRAPPER);
    String whole = Files.readString(summaries);

    for (String damaged :
        List.of(
            whole.substring(0, whole.length() / 2),
            whole.replace('\t', ' '),
            whole.replace("\"sinks\"", "\"x\""),
            "")) {
      Files.writeString(summaries, damaged);
      assertThat(compile("App.java", CALLER)).isEmpty();
    }
  }

  @Test
  void summariesHoldNoPathOfTheMachine() throws IOException {
    compile("Sh.java", WRAPPER);

    assertThat(Files.readString(summaries))
        .contains("\"lib/Sh.java\"")
        .doesNotContain(directory.getFileName().toString());
  }

  @Test
  void aLibraryWhoseOptionalDependencyIsMissingDoesNotStopTheBuild() throws IOException {
    compile(
        "Tool.java",
        """
        package lib;
        class Absent {}
        public class Tool {
          public static class Extension extends Absent {}
          private final java.util.List<String> args = new java.util.ArrayList<>();
          private Absent absent;
          private java.util.List<Absent> more;
          public Tool add(String word) { args.add(word); return this; }
          public Tool addAll(Absent[] others, Extension extension) { return this; }
          public Absent getCommand() { return absent; }
          public void run() { new ProcessBuilder(args); }
        }
        """);
    Files.delete(classes.resolve("lib/Absent.class"));

    assertThat(
            compile(
                "App.java",
                "class App { void f(String v) { new lib.Tool().add(\"sh\").add(\"-c\").add(\"ls \" + v).run(); } }"))
        .singleElement()
        .asString()
        .contains("`v`");
  }
}
