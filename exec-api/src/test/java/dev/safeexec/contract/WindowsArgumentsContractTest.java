package dev.safeexec.contract;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Command;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Checks command lines against a real C runtime, which {@code src/test/c/echo-wide.c} has. */
@EnabledOnOs(value = OS.WINDOWS, disabledReason = "only Windows has command lines and batch files")
class WindowsArgumentsContractTest extends Scene {
  private static final int ROUNDS = Integer.getInteger("safeexec.contract.rounds", 60);
  private static final String SAFE_IN_BATCH_FILES = "ab1  \t\\\\/'`^()[]{}*?=,;~@#$+-.:éЖ日😀";
  private static final String ANY = SAFE_IN_BATCH_FILES + "\"\"\"%%!&|<>\n\r\u001a";

  private Path echo() {
    String path = System.getProperty("safeexec.contract.echo");
    assumeTrue(path != null, "-Dsafeexec.contract.echo does not name a build of echo-wide.c");
    return Path.of(path).toAbsolutePath();
  }

  private Path batchFile(String path, String text) throws IOException {
    Files.createDirectories(file(path).getParent());
    return Files.writeString(file(path), text.replace("\n", "\r\n"));
  }

  /** Returns a batch file that passes its arguments on, as mvn.cmd and npm.cmd do. */
  private Command wrapper(String path) throws IOException {
    return Command.of(batchFile(path, "@\"%ECHO_PROGRAM%\" %*\n"))
        .env("ECHO_PROGRAM", echo().toString());
  }

  private List<String> echoed(Command command) {
    List<String> values = new ArrayList<>();
    for (String line : command.timeout(PATIENCE).run().stdout().lines()) {
      values.add(new String(HexFormat.of().parseHex(line), UTF_16BE));
    }
    return values;
  }

  private static String randomText(Random random, String alphabet) {
    int[] symbols = alphabet.codePoints().toArray();
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(9), 0, symbols.length)
        .forEach(i -> text.appendCodePoint(symbols[i]));
    return text.toString();
  }

  @Test
  void seededArgumentsAndVariablesArriveExactlyInACProgram() {
    Random random = new Random(16);
    for (int round = 0; round < ROUNDS; round++) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        values.add(randomText(random, i % 2 == 0 ? ANY : "a \"\\*"));
      }
      Command command = Command.of(echo()).args(values);
      values.add("x" + randomText(random, ANY));
      assertThat(echoed(command.env("ECHO_VALUE", values.get(50)))).isEqualTo(values);
    }
  }

  @Test
  void seededArgumentsAndVariablesArriveExactlyThroughABatchFileOrAreRefused() throws IOException {
    Command wrapper = wrapper("wrapper.cmd");
    Random random = new Random(17);
    for (int round = 0; round < ROUNDS; round++) {
      List<String> values = new ArrayList<>();
      while (values.size() < 20) {
        String value = randomText(random, values.size() % 2 == 0 ? ANY : SAFE_IN_BATCH_FILES);
        if (value.matches("(?s).*[\"%!&|<>\n\r\u001a].*|.*[^-ab1\\\\/~@#$+.:].*\\\\")) {
          assertThatThrownBy(wrapper.args(value)::run).hasMessageContaining("batch file");
        } else {
          values.add(value);
        }
      }
      Command command = wrapper.args(values);
      values.add("x" + randomText(random, ANY));
      assertThat(echoed(command.env("ECHO_VALUE", values.get(20)))).isEqualTo(values);
    }
  }

  @Test
  void aBatchFileRunsFromAnOrdinaryPlaceWithOrdinaryArguments() throws IOException {
    List<String> values = List.of("-Dtest=*IT", "lodash@^4", "a (1).txt", "C:\\out\\");
    for (String place : List.of("Program Files (x86)", "O'Brien", "R&D,Жук")) {
      assertThat(echoed(wrapper(place + "\\mvn.cmd").args(values))).isEqualTo(values);
    }
  }

  @Test
  void aBatchFileIsFoundWithoutItsExtensionAndGivesItsExitCode() throws IOException {
    batchFile("bin\\tool.cmd", "@echo %~1\n@exit /b 7\n");
    Command tool = Command.of("tool", "a b").env("Path", file("bin").toString());
    assertThat(tool.okExitCodes(7).run().stdout().lines()).containsExactly("a b");
  }

  @Test
  void aLookAlikeOfAQuoteIsRefusedUnlessItIsAllowed() {
    assumeTrue(
        System.getProperty("sun.jnu.encoding").startsWith("Cp125"),
        "this system's code page has the fullwidth quote");
    Command command = Command.of(echo(), "a\uFF02 \uFF02b");
    assertThatThrownBy(command::run)
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContaining("allowLossyArguments()");
    assertThat(echoed(command.allowLossyArguments())).containsExactly("a\uFF02 \uFF02b");
  }

  @Test
  void namesOfVariablesIgnoreCase() {
    assertThat(echoed(Command.of(echo()).env("echo_value", "old").env("Echo_Value", "new")))
        .containsExactly("new");
  }
}
