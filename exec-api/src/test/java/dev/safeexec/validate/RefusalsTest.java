package dev.safeexec.validate;

import static dev.safeexec.validate.Validators.fileName;
import static dev.safeexec.validate.Validators.gitRef;
import static dev.safeexec.validate.Validators.host;
import static dev.safeexec.validate.Validators.integer;
import static dev.safeexec.validate.Validators.pathUnder;
import static dev.safeexec.validate.Validators.url;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where exactly each rule draws its line, and what its refusal says. */
class RefusalsTest {
  private static String refusal(Validator validator, String value) {
    return assertThrows(ArgumentRejectedException.class, () -> validator.check(value)).getMessage();
  }

  private static String refusal(Policy policy, String... argv) {
    return assertThrows(
            ArgumentRejectedException.class, () -> policy.check(List.of(argv), Map.of()))
        .getMessage();
  }

  @ParameterizedTest
  @CsvSource({
    "'', it is empty",
    "a~1, index 1 is a space or one of",
    "/a, index 0 is a slash",
    "a//b, index 2 is a slash",
    "a/, index 1 is a slash",
    "a/.b, index 2 is a dot",
    "a..b, index 2 is a dot",
    "a., index 1 is a dot",
    "a@{1}, index 2 is a brace",
    "a.lock, index 1 starts the suffix",
    "a.lock/b, index 1 starts the suffix"
  })
  void gitRefNamesTheCharacterAtFault(String value, String reason) {
    assertThat(refusal(gitRef(), value)).contains(reason);
  }

  @Test
  void gitRefAcceptsTheNearMisses() {
    for (String value : List.of("a/b", "v1.2", "a{1}", "a@b", "a.locked")) {
      assertThat(gitRef().check(value)).isEqualTo(value);
    }
  }

  @Test
  void urlPointsAtTheUserNameOrTheHost() {
    assertThat(refusal(url("ssh"), "ssh://-o@host/")).contains("index 6 starts a user name");
    assertThat(refusal(url("ssh"), "ssh://me@-o/")).contains("index 9 does not start a valid host");
  }

  @Test
  void aZoneBelongsOnlyToAnIpv6Address() {
    assertThat(host().check("fe80::1%eth0")).isEqualTo("fe80::1%eth0");
    for (String value : List.of("192.0.2.1%eth0", "192.0.2.1%a:b", "example.org%eth0", "%eth0")) {
      assertThat(refusal(host(), value)).contains("neither a DNS name nor an IP address");
    }
    assertThat(refusal(host(), "")).endsWith("it is empty");
  }

  @Test
  void integerTakesARangeOfOneAndNoDashFromZeroUp() {
    assertThat(integer(7, 7).check("7")).isEqualTo("7");
    assertThat(refusal(integer(0, 9), "-0")).contains("is a dash");
  }

  @Test
  void aValidatorPrintsAsItsRule() {
    assertThat(url("https")).hasToString("url(https)");
  }

  @Test
  void pathUnderGivesTheSystemsReasonButNoPath(@TempDir Path root) throws IOException {
    Files.createFile(root.resolve("file"));
    assertThat(refusal(pathUnder(root), "file/below")).endsWith("resolved (Not a directory)");
  }

  @Test
  void aPolicyListsAnAttachedOptionWithItsEqualsSign() {
    Policy policy =
        Policy.of(
            "ls", ls -> ls.option("--width", integer(1, 9)).attachedOption("--color", fileName()));
    assertThat(refusal(policy, "ls", "-x")).endsWith("Listed: [--width, --color=]");
  }

  @Test
  void whatIsMissingAtTheEndIsBlamedOnTheCommand() {
    Policy policy = Policy.of("cat", cat -> cat.operand(fileName()));
    assertThat(refusal(policy, "cat")).contains("refuses the command: ");
  }

  @Test
  void listingAPartTwiceIsAMistake() {
    List<UnaryOperator<Syntax>> mistakes =
        List.of(
            x -> x.option("-n", fileName()).attachedOption("-n", fileName()),
            x -> x.lastOperand(fileName()).lastOperand(fileName()),
            x -> x.operandsAfterDashes(fileName()).operandsAfterDashes(fileName()));
    for (UnaryOperator<Syntax> mistake : mistakes) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Policy.of("x", mistake))
          .withMessageEndingWith("is listed twice.");
    }
  }
}
