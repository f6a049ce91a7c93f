package dev.safeexec.internal.os.windows;

import static dev.safeexec.internal.os.windows.WindowsCommandLine.forProcessBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.safeexec.internal.os.windows.WindowsCommandLine.Mode;
import dev.safeexec.internal.os.windows.WindowsCommandLine.UnsafeBatchFileException;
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
  private static final List<String> SHORT_STRINGS = allStrings("a \"\\&", 5);

  @Test
  void theModelSplitsAsTheRuntimeIsKnownTo() {
    var model = new WindowsModel(Mode.LEGACY, false, false);
    assertThat(model.split("\"x y\"  z\t\"\"")).containsExactly("x y", "z", "");
    assertThat(model.split("x\\\\y x\\\"y \"x\\\\\" z"))
        .containsExactly("x\\\\y", "x\"y", "x\\", "z");
    assertThat(model.split("\"x\"\" y")).containsExactly("x\" y");
    assertThat(new WindowsModel(Mode.LEGACY, false, true).split("\"x\"\" y"))
        .containsExactly("x\"", "y");
  }

  @Test
  void unpreparedArgumentsAreCorruptedInTheModel() {
    assertThat(new WindowsModel(Mode.LEGACY, false, false).deliver(List.of(EXE, "a\" \"b")))
        .containsExactly("a", "b");
    assertThat(new WindowsModel(Mode.STRICT, false, false).deliver(List.of(EXE, "\"a\"")))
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
    List<String> argv = new ArrayList<>(List.of(program));
    argv.addAll(arguments);
    List<String> prepared;
    try {
      prepared = forProcessBuilder(argv, model.mode());
    } catch (IllegalArgumentException refused) {
      boolean escapes = model.mode() == Mode.STRICT && program.equals(EXE);
      assertTrue(
          model.mode() != Mode.LEGACY
              && arguments.stream()
                  .anyMatch(
                      a ->
                          escapes
                              ? a.startsWith("\"") && a.endsWith("\"")
                              : a.contains("\"") || a.endsWith("\\")),
          () -> model + " refused " + argv);
      return;
    }
    assertEquals(arguments, model.deliver(prepared), model::toString);
  }

  @ParameterizedTest
  @EnumSource
  void theLongestAcceptedLineFitsWindows(Mode mode) {
    int room = 32_766 - EXE.length() - 3;
    var model = new WindowsModel(mode, false, false);
    assertThat(model.line(forProcessBuilder(List.of(EXE, "x".repeat(room)), mode))).hasSize(32_766);
    for (String over : List.of("x".repeat(room + 1), " ".repeat(room - 1))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> forProcessBuilder(List.of(EXE, over), mode))
          .withMessageContaining("32766 characters");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> forProcessBuilder(List.of(CMD, "x".repeat(8_191)), mode))
        .withMessageContaining("8000 characters");
  }

  @Test
  void escapesCountTowardsTheLimit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> forProcessBuilder(List.of(EXE, "x" + "\"".repeat(17_000)), Mode.STRICT))
        .withMessageContaining("longer");
  }

  @ParameterizedTest
  @EnumSource
  void aBatchFileTakesOrdinaryArguments(Mode mode) {
    List<String> argv = List.of(CMD, "-q", "-Dx=1,2", "Мой отчёт.txt", "", "C:\\out\\");
    assertThat(new WindowsModel(mode, false, false).line(forProcessBuilder(argv, mode)))
        .isEqualTo('"' + CMD + "\" -q \"-Dx=1,2\" \"Мой отчёт.txt\" \"\" C:\\out\\");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\"", "%", "!", "^", "&", "|", "<", ">", "(", ")", "\n", "\r", "\0", "*", " \\"})
  void aBatchFileRefusesWhatCmdWouldInterpret(String special) {
    for (Mode mode : Mode.values()) {
      for (String program : List.of(CMD, "C:\\RUN.BAT")) {
        assertThatThrownBy(
                () -> forProcessBuilder(List.of(program, "ok", "hunter2" + special), mode))
            .isInstanceOf(UnsafeBatchFileException.class)
            .hasMessageContaining("argument 2")
            .hasMessageNotContaining("hunter2");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"C:\\a&b\\x.bat", "C:\\%TEMP%\\x.cmd", "C:\\a,b\\x.cmd"})
  void aBatchFileWithAnUnsafePathIsRefused(String program) {
    assertThatThrownBy(() -> forProcessBuilder(List.of(program), Mode.LEGACY))
        .isInstanceOf(UnsafeBatchFileException.class)
        .hasMessageContaining("its path");
  }

  @ParameterizedTest
  @ValueSource(strings = {"C:\\x.bat. .", "C:\\x.bat ", "C:\\x.bat:y.exe", "C:\\x.js", "C:\\x"})
  void aProgramOfUncertainKindIsRefused(String program) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> forProcessBuilder(List.of(program, "&"), Mode.LEGACY));
  }

  @Test
  void aRefusalGivesThePositionAndNotTheValue() {
    for (String value : List.of("hunter2\0", "\"hunter2\"")) {
      assertThatThrownBy(() -> forProcessBuilder(List.of(EXE, "a", value), Mode.STRICT))
          .hasMessageContaining("Argument 2")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void theModeFollowsThePropertyAndTheSecurityManager() {
    assertThat(Mode.of(null, false)).isEqualTo(Mode.LEGACY);
    assertThat(Mode.of("anything", false)).isEqualTo(Mode.LEGACY);
    assertThat(Mode.of("FALSE", false)).isEqualTo(Mode.STRICT);
    assertThat(Mode.of(null, true)).isEqualTo(Mode.STRICT);
    assertThat(Mode.of("true", true)).isEqualTo(Mode.MANAGED);
  }

  @Test
  void thePropertyIsReadAtEachCall() {
    String property = "jdk.lang.Process.allowAmbiguousCommands";
    assertThat(forProcessBuilder(List.of(EXE, "a\"b"))).containsExactly(EXE, "a\\\"b");
    System.setProperty(property, "false");
    try {
      assertThat(forProcessBuilder(List.of(EXE, "a\"b"))).containsExactly(EXE, "a\"b");
    } finally {
      System.clearProperty(property);
    }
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
