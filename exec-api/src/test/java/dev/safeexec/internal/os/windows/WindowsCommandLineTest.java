package dev.safeexec.internal.os.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.safeexec.internal.os.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("one-engine")
class WindowsCommandLineTest {
  private static final String EXE = "C:\\Program Files\\tool.exe";
  private static final String COM = "C:\\Windows\\tree.com";
  private static final String CMD = "C:\\Program Files\\maven\\mvn.cmd";
  private static final List<String> SHORT_STRINGS = allStrings("a \"\\&*", 4);

  @Test
  void theModelSplitsAsTheRuntimeIsKnownTo() {
    var model = new WindowsModel(JdkQuoting.LEGACY, false);
    assertThat(model.split("\"x y\"  z\t\"\"")).containsExactly("x y", "z", "");
    assertThat(model.split("x\\\\y x\\\"y \"x\\\\\" z"))
        .containsExactly("x\\\\y", "x\"y", "x\\", "z");
    assertThat(model.split("\"x\"\" y")).containsExactly("x\" y");
    assertThat(new WindowsModel(JdkQuoting.LEGACY, true).split("\"x\"\" y"))
        .containsExactly("x\"", "y");
  }

  @Test
  void unpreparedArgumentsAreCorruptedInTheModel() {
    assertThat(new WindowsModel(JdkQuoting.LEGACY, false).deliver(List.of(EXE, "a\" \"b")))
        .containsExactly("a", "b");
    assertThat(new WindowsModel(JdkQuoting.STRICT, false).deliver(List.of(EXE, "\"a\"")))
        .containsExactly("a");
  }

  @Test
  void everyShortArgumentArrivesExactlyOrIsRefusedForAKnownReason() {
    for (WindowsModel model : WindowsModel.all()) {
      for (String value : SHORT_STRINGS) {
        assertArrivesOrIsRefused(model, EXE, List.of(value, "next"));
        assertArrivesOrIsRefused(model, COM, List.of(value, "next"));
      }
    }
  }

  @Test
  void seededCommandsArriveExactlyOrAreRefusedForAKnownReason() {
    Random random = new Random(2);
    String alphabet = "ab  \t\n\u00a0\"\\\\<>&|^%é=";
    for (int round = 0; round < 1_000; round++) {
      List<String> arguments = new ArrayList<>();
      for (int n = random.nextInt(4); n > 0; n--) {
        StringBuilder value = new StringBuilder();
        random
            .ints(random.nextInt(12), 0, alphabet.length())
            .forEach(i -> value.append(alphabet.charAt(i)));
        arguments.add(value.toString());
      }
      WindowsModel.all().forEach(model -> assertArrivesOrIsRefused(model, EXE, arguments));
    }
  }

  private static void assertArrivesOrIsRefused(
      WindowsModel model, String program, List<String> arguments) {
    List<String> prepared;
    try {
      WindowsCommandLine line = WindowsCommandLine.of(program, arguments, "C:\\");
      assertEquals(arguments, model.split(String.join(" ", line.words())), "our own line");
      prepared = model.mode().command(line, arguments);
    } catch (LaunchException refused) {
      boolean escapes = model.mode() == JdkQuoting.STRICT && program.equals(EXE);
      assertTrue(
          model.mode() != JdkQuoting.LEGACY
              && arguments.stream()
                  .anyMatch(a ->
                      escapes
                          ? a.matches("(?s)\".*\"|.*\\*.*\\\\")
                          : a.contains("\"") || a.endsWith("\\")),
          () -> model + " refused " + arguments);
      return;
    }
    assertEquals(arguments, model.deliver(prepared), model::toString);
  }

  @ParameterizedTest
  @EnumSource
  void wildcardsAndWhatACodePageMayTurnIntoThemStandInQuotes(JdkQuoting mode) throws Exception {
    assertThat(throughJdk(mode, EXE, "*.c", "a?", "日本", "-n"))
        .isEqualTo('"' + EXE + "\" \"*.c\" \"a?\" \"日本\" -n");
  }

  @Test
  void aScriptForCmdKeepsItsOwnQuotesAndWildcards() throws Exception {
    assertThat(throughJdk(JdkQuoting.LEGACY, "C:\\w\\CMD.EXE", "/c", "dir \"a b\" c", "*.é"))
        .isEqualTo("\"C:\\w\\CMD.EXE\" /c \"dir \"a b\" c\" *.é");
  }

  @Test
  void theLongestAcceptedLineFitsWindows() throws Exception {
    int room = 32_766 - EXE.length() - 3;
    assertThat(line(EXE, "x".repeat(room)).text()).hasSize(32_766);
    for (String over : List.of("x".repeat(room + 1), " ".repeat(room - 1), "\"".repeat(17_000))) {
      assertThatThrownBy(() -> line(EXE, over)).hasMessageContaining("32766 characters");
    }
    assertThatThrownBy(() -> line(CMD, "x".repeat(8_150))).hasMessageContaining("8191 characters");
  }

  @ParameterizedTest
  @EnumSource
  void aBatchFileTakesOrdinaryArgumentsUnderAnOrdinaryPath(JdkQuoting mode) throws Exception {
    String script = "C:\\Program Files (x86)\\O'Brien, R&D\\mvn.cmd";
    String[] arguments = {"-q", "-Dtest=*IT", "lodash@^4", "Мой отчёт.txt", "", "C:\\out\\"};
    assertThat(throughJdk(mode, script, arguments))
        .isEqualTo(line(script, arguments).text())
        .endsWith(
            "\\System32\\cmd.exe\" /d /e:on /v:off /s /c @ \""
                + script
                + "\" -q \"-Dtest=*IT\" \"lodash@^4\" \"Мой отчёт.txt\" \"\" C:\\out\\");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"", "%", "!", "&", "|", "<", ">", "\n", "\r", "\u001a", " \\"})
  void aBatchFileRefusesWhatCmdWouldInterpret(String special) {
    for (String program : List.of(CMD, "C:\\RUN.BAT")) {
      assertThatThrownBy(() -> line(program, "ok", "hunter2" + special))
          .isInstanceOfSatisfying(
              LaunchException.class, e -> assertThat(e.reason()).isEqualTo("NOT_A_PROGRAM"))
          .hasMessageContaining("argument 2")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void aBatchFileIsRefusedWhereCmdWouldRunAnotherOneOrRunItElsewhere() {
    assertThatThrownBy(() -> line("C:\\%TEMP%\\x.cmd")).hasMessageContaining("its path");
    assertThatThrownBy(() -> WindowsCommandLine.of(CMD, List.of(), "\\\\server\\share"))
        .hasMessageContaining("network path");
  }

  @ParameterizedTest
  @ValueSource(strings = {"C:\\x.bat. .", "C:\\x.bat ", "C:\\x.bat:y.exe", "C:\\x.js", "C:\\x"})
  void aProgramOfUncertainKindIsRefused(String program) {
    assertThatThrownBy(() -> line(program, "&")).isInstanceOf(LaunchException.class);
  }

  @Test
  void aRefusalGivesThePositionAndNotTheValue() {
    assertThatThrownBy(() -> throughJdk(JdkQuoting.STRICT, EXE, "a", "\"hunter2\""))
        .hasMessageContaining("argument 2")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aLookAlikeIsRefusedOnlyUnderACodePageThatLacksIt() throws Exception {
    List<String> japanese = List.of("議事録\u3000第１回", "a\u2212b");
    BestFit.of(932).requireHarmless(japanese);
    BestFit.of(65001).requireHarmless(japanese);
    BestFit.of(1252).requireHarmless(List.of("¥100", "a\u2212b", "日本"));
    assertThatThrownBy(() -> BestFit.of(1252).requireHarmless(japanese))
        .hasMessageContainingAll("argument 1", "1252", "allowLossyArguments()");
    assertThatThrownBy(() -> BestFit.of(932).requireHarmless(List.of("a", "..¥x")))
        .hasMessageContaining("argument 2");
    assertThatThrownBy(() -> BestFit.of(1252).requireHarmless(List.of("\u2212rf")))
        .hasMessageContaining("argument 1");
  }

  @Test
  void theModeFollowsThePropertyAndTheSecurityManager() {
    assertThat(JdkQuoting.of(null)).isEqualTo(JdkQuoting.LEGACY);
    assertThat(JdkQuoting.of("anything")).isEqualTo(JdkQuoting.LEGACY);
    assertThat(JdkQuoting.of("FALSE")).isEqualTo(JdkQuoting.STRICT);
  }

  private static WindowsCommandLine line(String program, String... arguments)
      throws LaunchException {
    return WindowsCommandLine.of(program, List.of(arguments), "C:\\");
  }

  private static String throughJdk(JdkQuoting mode, String program, String... arguments)
      throws LaunchException {
    return new WindowsModel(mode, false)
        .line(mode.command(line(program, arguments), List.of(arguments)));
  }

  private static List<String> allStrings(String alphabet, int maxLength) {
    List<String> all = new ArrayList<>(List.of(""));
    for (int i = 0; all.get(i).length() < maxLength; i++) {
      for (int c = 0; c < alphabet.length(); c++) {
        all.add(all.get(i) + alphabet.charAt(c));
      }
    }
    return all;
  }
}
