package dev.safeexec.commons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.Exec;
import dev.safeexec.testing.Jvm;
import dev.safeexec.validate.ArgumentRejectedException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.exec.CommandLine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("one-engine")
@Timeout(45)
class ConversionTest {
  @Test
  void parsedLineBecomesItsWords() {
    var line =
        CommandLine.parse(
            "${tool} -m 'two words' ${file}", Map.of("tool", "git", "file", "Отчёт 1.pdf"));
    assertThat(SafeExecutor.toCommand(line).argv())
        .containsExactly("git", "-m", "two words", "Отчёт 1.pdf");
  }

  @Test
  void onlyAddedQuotesAreRemoved() {
    var random = new Random(7);
    for (int round = 0; round < 5000; round++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(6), 0, 4).forEach(i -> text.append("a \"'".charAt(i)));
      String literal = text.toString().trim();
      String toQuote = "<" + literal.replace(round % 2 == 0 ? '"' : '\'', '-') + ">";
      var line = new CommandLine("x").addArgument(literal, false).addArgument(toQuote);
      assertThat(SafeExecutor.toCommand(line).argv()).containsExactly("x", literal, toQuote);
    }
  }

  @Test
  void argumentThatCannotArriveIsRefused() {
    assertThatThrownBy(() -> SafeExecutor.toCommand(new CommandLine("x").addArgument("a\0b")))
        .isInstanceOf(ArgumentRejectedException.class);
  }

  @Test
  void closedModuleGetsARefusalWhoseRemedyWorks() throws Exception {
    List<String> modules =
        List.of(
            "-p",
            Jvm.join(List.of(Jvm.locationOf(CommandLine.class))),
            "--add-modules=org.apache.commons.exec");
    List<String> lines = Jvm.of(Converts.class).options(modules.toArray(String[]::new)).run();
    assertThat(lines.get(0)).isEqualTo("[x, a b]");
    assertThat(lines.get(1)).contains("Argument 1 is in quotes", "--add-opens");

    String opens = lines.get(1).replaceAll(".*--add-opens (.*)\\.$", "--add-opens=$1");
    assertThat(Jvm.of(Converts.class).options(modules.toArray(String[]::new)).options(opens).run())
        .containsExactly("[x, a b]", "[x, a b]");
  }

  @Test
  void restOfTheLibraryRunsWithoutCommonsExec() throws Exception {
    var classPath =
        Jvm.testClassPath().stream()
            .filter(e -> !e.equals(Jvm.locationOf(CommandLine.class)))
            .toList();
    assertThat(classPath).hasSize(Jvm.testClassPath().size() - 1);
    assertThat(Jvm.of(Echoes.class).classPath(classPath).run()).containsExactly("hi");
  }

  static final class Converts {
    public static void main(String[] args) {
      for (boolean handleQuoting : new boolean[] {false, true}) {
        try {
          var line = new CommandLine("x").addArgument("a b", handleQuoting);
          System.out.println(SafeExecutor.toCommand(line).argv());
        } catch (ArgumentRejectedException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  static final class Echoes {
    public static void main(String[] args) {
      System.out.println(Exec.file("echo", "hi").stdout().trimmed());
    }
  }
}
