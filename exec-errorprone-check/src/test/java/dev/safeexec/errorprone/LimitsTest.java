package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.VisitorState;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.api.BasicJavacTask;
import dev.safeexec.errorprone.analysis.Analysis;
import dev.safeexec.errorprone.analysis.CallModel;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.values.Rule;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The analysis ends, and still finds the one bad value, in code that is huge or tangled. */
@Timeout(60)
class LimitsTest {
  private static final String LAUNCH = "new ProcessBuilder(\"sh\", \"-c\", s);";

  @TempDir Path directory;

  private static String times(int count, IntFunction<String> code) {
    return IntStream.range(0, count).mapToObj(code).collect(Collectors.joining());
  }

  /**
   * The messages for a method body. A method this long has no bytecode, so an error ends the run.
   */
  private List<String> check(String body, String members) throws IOException {
    return Compilation.ofMembers(
            directory,
            Compilation.ERRORS,
            "void f(String v, int n) { String s = \"a\"; " + body + "}" + members)
        .messages();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s = s + \"x%d\" + n;",
        "if (n == %d) s += \" -x\";",
        "if (n == %d) argv.add(\"-x\" + n); else argv.add(\"-y\");",
        "String s%1$d = s + n; if (n == %1$d) s = s%1$d;",
        "try { b.append(%d); } catch (RuntimeException e) { s = b.toString(); }",
        "s = id(s + %d);",
      })
  void tenThousandStatementsKeepConstantsApartFromTheRest(String statement) throws IOException {
    String body =
        "List<String> argv = new ArrayList<>(List.of(\"bash\")); StringBuilder b = new StringBuilder();"
            + times(10_000, statement::formatted)
            + LAUNCH
            + "\nargv.add(\"-c\"); argv.add(s + v); new ProcessBuilder(argv);";

    assertThat(check(body, "private String id(String s) { return s; }"))
        .singleElement()
        .asString()
        .contains("`v`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s = s | + n + \"x\"| + v;",
        "s = new StringBuilder()|.append(n)|.append(v).toString();",
        "|if (n == 1) s = \"b\"; else |s = v;",
      })
  void oneExpressionOrChainMayBeAsLongAsTheCompilerTakes(String parts) throws Exception {
    List<String> part = Splitter.on('|').splitToList(parts);
    String body =
        part.get(0)
            + part.get(1).repeat(parts.contains("+") ? 5_000 : 1_000)
            + part.get(2)
            + LAUNCH;
    FutureTask<List<String>> messages = new FutureTask<>(() -> check(body, ""));
    // javac and Error Prone recurse along such a chain themselves.
    new Thread(null, messages, "compiler", 256 << 20).start();

    assertThat(messages.get()).singleElement().asString().contains("`v`");
  }

  @Test
  void deeplyNestedLoopsAndFinallyBlocksDoNotMultiplyTheWork() throws IOException {
    String loops = times(40, i -> "while (n-- > 0) { s += n; ") + "s += v;" + "}".repeat(40);
    String blocks = times(30, i -> "try { s += n; } finally { ") + "}".repeat(30);

    assertThat(check(loops + blocks + LAUNCH, "")).hasSize(1);
  }

  @Test
  void aCallGraphWithExponentiallyManyPathsEnds() throws IOException {
    String helpers =
        times(
            60,
            i ->
                "private String h%d(String s) { return h%2$d(s) + h%2$d(s) + h%2$d(s) + h%2$d(s); }"
                    .formatted(i, (i + 1) % 60));

    assertThat(check("s = h0(v);" + LAUNCH, helpers)).hasSize(1);
  }

  @Test
  void aListThatDoublesItselfEnds() throws IOException {
    String body =
        "List<String> argv = new ArrayList<>(List.of(\"cmd\", \"/c\"));"
            + "argv.addAll(argv);".repeat(100)
            + "argv.add(v); new ProcessBuilder(argv);";

    assertThat(check(body, "")).hasSize(1);
  }

  @Test
  void aConstantCountsAsOneThroughTwelveHelpersAndNoFurther() throws IOException {
    IntFunction<String> chain =
        depth ->
            times(depth - 1, i -> "private String h%d() { return h%d(); }".formatted(i, i + 1))
                + "private String h"
                + (depth - 1)
                + "() { return \"a\"; }";

    assertThat(check("s = h0();" + LAUNCH, chain.apply(12))).isEmpty();
    assertThat(check("s = h0();" + LAUNCH, chain.apply(13))).hasSize(1);
  }

  @Test
  void aValueIsFollowedAroundALongCycleOfClasses() throws IOException {
    String classes =
        times(
                500,
                i ->
                    "static class C%d { void run(String s) { if (s.isEmpty()) new C%d().run(s); else new C%d().run(s); } }"
                        .formatted(i, i + 1, i / 2))
            + "static class C500 { void run(String s) { new C0().run(s); "
            + LAUNCH
            + "} }";

    assertThat(check("new C0().run(\"ls \" + v);", classes))
        .singleElement()
        .asString()
        .contains("`v`", "C500.run passes it to sh");
  }

  @Test
  void aValueIsFollowedAlongAChainOfFieldsOfAnyLength() throws IOException {
    String fields =
        times(
                30,
                i ->
                    "private String f%1$d = \"a\"; void set%1$d() { f%1$d = f%2$d; }"
                        .formatted(i, i + 1))
            + "private String f30 = \"a\"; void set(String v) { f30 = v; }";

    assertThat(check("s = f0;" + LAUNCH, fields)).hasSize(1);
  }

  @Test
  void aTableOfAThousandSettingsKeepsItsOneBadValueInSight() throws IOException {
    String table =
        "static final class Key { private Key(String s) { "
            + LAUNCH
            + "} }"
            + times(1_000, "static final Key K%1$d = new Key(\"k%1$d\");"::formatted)
            + "static final Key LAST = new Key(\"ls \" + System.getenv(\"LAST\"));";

    assertThat(check("", table)).singleElement().asString().contains("LAST");
  }

  @Test
  void aFaultOfTheAnalysisIsAWarningAndOtherMethodsAreStillChecked() throws IOException {
    Path source =
        new SampleProject(directory)
            .write(
                "A.java",
                "void faulty(String s) { s = s.trim(); %1$s}\nvoid sound(String s) { %1$s}"
                    .formatted(LAUNCH));
    var output = new StringWriter();
    var javac = ToolProvider.getSystemJavaCompiler();
    try (var files = javac.getStandardFileManager(null, null, null)) {
      var task =
          (BasicJavacTask)
              javac.getTask(
                  output,
                  files,
                  null,
                  List.of("-proc:none"),
                  null,
                  files.getJavaFileObjects(source));
      CompilationUnitTree unit = task.parse().iterator().next();
      task.analyze();
      CallModel faulty =
          _ -> {
            throw new IllegalStateException("a faulty model");
          };

      Findings findings =
          Analysis.of(VisitorState.createForUtilityPurposes(task.getContext()), _ -> faulty)
              .findings(unit);

      assertThat(findings.of(Rule.SCRIPT)).hasSize(1);
      assertThat(output.toString())
          .containsOnlyOnce("faulty(java.lang.String) is not fully checked")
          .contains("a faulty model");
    }
  }
}
