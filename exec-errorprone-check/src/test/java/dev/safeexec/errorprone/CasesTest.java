package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the model-labelled sources under {@code cases}. A line that ends in {@code // SHELL},
 * {@code // SPLIT} or {@code // OPTION} must get that report, with any text after the label in its
 * message. No other line may get one.
 */
@Timeout(120)
class CasesTest {
  private static final Pattern LABEL = Pattern.compile("// (SHELL|SPLIT|OPTION)\\b ?(.*)$");
  private static final Map<String, String> CHECKS =
      Map.of(
          "SHELL",
          "[ShellInjection]",
          "SPLIT",
          "[SplitCommandString]",
          "OPTION",
          "[ArgumentInjection]");

  @TempDir Path output;

  @TestFactory
  Stream<DynamicTest> scriptsAndCommandLinesAreReportedExactlyWhereLabelled() throws IOException {
    return check(
        "errors",
        Compilation.ERRORS
            + " -XepOpt:ShellInjection:Methods=Wrapped.Remote#run:1,Wrapped.Job#new"
            + " -XepOpt:SplitCommandString:Methods=Wrapped$Remote#launch");
  }

  @TestFactory
  Stream<DynamicTest> optionsAreReportedExactlyWhereLabelled() throws IOException {
    return check("options", Compilation.ALL);
  }

  @TestFactory
  Stream<DynamicTest> theSyntaxOfJava25IsUnderstood() throws IOException {
    return check("syntax", Compilation.ALL);
  }

  @TestFactory
  Stream<DynamicTest> valuesAreFollowedAcrossFiles() throws IOException {
    return check("flow", Compilation.ALL);
  }

  @TestFactory
  Stream<DynamicTest> valuesAreFollowedWhenJavacFinishesOneFileAtATime() throws IOException {
    return check("flow", Compilation.ALL, "-XDcompilePolicy=byfile");
  }

  @TestFactory
  Stream<DynamicTest> fieldsThatGeneratedCodeCanSetAreNotConstant() throws IOException {
    return check(
        "generated",
        Compilation.ALL,
        "-processor",
        "lombok.launch.AnnotationProcessorHider$AnnotationProcessor");
  }

  private Stream<DynamicTest> check(String directory, String flags, String... options)
      throws IOException {
    Path[] sources = Compilation.cases(directory);
    assertThat(sources).isNotEmpty();
    Compilation compilation = Compilation.of(output, List.of(options), flags, sources);
    assertThat(compilation.messages())
        .as("errors from javac itself")
        .allMatch(message -> message.startsWith("["));
    return Arrays.stream(sources)
        .map(source ->
            dynamicTest(
                source.getFileName().toString(),
                () -> assertThat(mismatches(source, compilation)).as(source.toString()).isEmpty()));
  }

  private static List<String> mismatches(Path source, Compilation compilation) throws IOException {
    List<String> lines = Files.readAllLines(source);
    List<String> mismatches = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      int line = i + 1;
      List<String> messages =
          compilation.reports().stream()
              .filter(report -> report.line() == line && source.endsWith(report.file()))
              .map(Compilation.Report::message)
              .toList();
      Matcher label = LABEL.matcher(lines.get(i));
      boolean right =
          label.find()
              ? messages.size() == 1
                  && messages.get(0).startsWith(CHECKS.get(label.group(1)))
                  && messages.get(0).contains(label.group(2))
              : messages.isEmpty();
      if (!right) {
        mismatches.add("\n" + line + ": " + lines.get(i).strip() + "\n    got " + messages);
      }
    }
    return mismatches;
  }
}
