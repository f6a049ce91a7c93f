package dev.safeexec.errorprone.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.safeexec.errorprone.programs.Program.Option;
import dev.safeexec.errorprone.support.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compares {@code programs.txt} with the help of the programs that {@code help.txt} lists. */
class HelpTest {
  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> eachOptionTakesAValueExactlyIfTheProgramsHelpSaysSo() throws Exception {
    Installed.require("git", false);
    Installed.run(directory, List.of("git", "init")); // Some subcommands have help only in one.
    return Installed.table("help.txt").map(row -> dynamicTest(row.get(0), () -> compare(row)));
  }

  private void compare(List<String> row) throws IOException, InterruptedException {
    List<String> command = Tables.WORDS.splitToList(row.get(0));
    List<String> notes = Tables.WORDS.splitToList(row.get(2));
    boolean optional = notes.contains("optional");
    Installed.require(command.get(0), optional);
    String help =
        Installed.run(directory, Tables.WORDS.splitToList(row.get(0) + " " + row.get(1))).output();
    Map<String, Boolean> options = read(help, notes);
    Program program = Installed.row(command);

    List<String> wrong = new ArrayList<>();
    options.forEach((name, takesValue) -> {
      Option option = OptionWord.parse(program, name).option();
      boolean unlisted = option == Option.UNLISTED;
      boolean read = unlisted ? program.unlistedTakesValue() : option.takesNextWord();
      // An optional program comes in any version, so its newest options may be missing.
      if (read != takesValue && option != Option.COMMAND && !(unlisted && optional)) {
        wrong.add(name + (takesValue ? " takes a value" : " is a switch"));
      }
    });

    assertThat(options).as(help).hasSizeGreaterThan(1);
    assertThat(wrong).as(row.get(0)).isEmpty();
  }

  private static Map<String, Boolean> read(String help, List<String> notes) {
    Map<String, Boolean> options =
        notes.contains("synopsis")
            ? HelpText.ofSynopsis(help)
            : notes.contains("running")
                ? HelpText.ofRunningText(help)
                : notes.contains("columns") ? HelpText.ofColumns(help) : HelpText.ofList(help);
    for (String note : notes) {
      for (String name : Tables.COMMAS.split(note.replaceAll("^[a-z]+=?", ""))) {
        options.computeIfPresent(
            name, (_, old) -> note.startsWith("skip") ? null : note.startsWith("value"));
      }
    }
    return options;
  }

  @Test
  void noOptionBeforeAWrappedShellHidesItsScript() {
    List<String> hidden = new ArrayList<>();
    int tried = 0;
    for (String row : Tables.rows("programs.txt")) {
      String name = row.split("[ :]", 2)[0];
      if (!row.contains(" then=command") || name.startsWith("git-")) {
        continue;
      }
      List<String> command = List.of(name.replace("compose/", "docker-compose/").split("/"));
      String operand = Installed.row(command).skipped() > 0 ? " operand" : "";
      for (String unknown : List.of("--unheard-of", "--unheard-of x", "--unheard-of=x")) {
        // awk is found only by its position, never by its name alone.
        String line = String.join(" ", command) + " " + unknown + operand + " awk";
        List<ParserState> states = List.of(ParserState.START);
        for (String word : Tables.WORDS.split(line)) {
          states = states.stream().flatMap(state -> state.after(word).stream()).toList();
        }
        tried++;
        if (states.stream().noneMatch(ParserState::awaitsScript)) {
          hidden.add(line);
        }
      }
    }

    assertThat(tried).isGreaterThan(90);
    assertThat(hidden).isEmpty();
  }
}
