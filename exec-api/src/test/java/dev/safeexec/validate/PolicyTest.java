package dev.safeexec.validate;

import static dev.safeexec.validate.Validators.fileName;
import static dev.safeexec.validate.Validators.gitRef;
import static dev.safeexec.validate.Validators.integer;
import static dev.safeexec.validate.Validators.matching;
import static dev.safeexec.validate.Validators.oneOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.testing.Jvm;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("one-engine")
class PolicyTest {
  private static final Validator IN_SRV = fileName().and(name -> "/srv/" + name);

  private static final Policy POLICY =
      Policy.of(
              "vc",
              vc ->
                  vc.startsWith("--safe")
                      .option("-C", IN_SRV)
                      .env("TZ", oneOf("UTC"))
                      .env("HOME", IN_SRV)
                      .subcommand(
                          "log",
                          log ->
                              log.flags("-p", "-s", "--color")
                                  .attachedOption("--color", oneOf("never"))
                                  .option("--out", IN_SRV)
                                  .option("-n", integer(1, 99))
                                  .option("-e", matching(".*"))
                                  .clusters()
                                  .operands(gitRef())
                                  .operandsAfterDashes(oneOf("-p", "--", "a"))
                                  .env("PAGER", oneOf("cat")))
                      .subcommand("remote", remote -> remote.subcommand("list", list -> list)))
          .or(
              Policy.of(
                  "img",
                  img ->
                      img.flags("-strip", "+repage", "-a", "-n")
                          .option("-f", fileName())
                          .operand(IN_SRV)
                          .lastOperand(fileName())))
          .or(Policy.of("av", av -> av.startsWith("-i").followedBy(IN_SRV).flags("-an")))
          .or(Policy.of("odd", odd -> odd.operands(value -> "-" + value)));

  @ParameterizedTest
  @CsvSource({
    "vc --safe log,",
    "vc --safe remote list,",
    "vc --safe log main -p v1 --color --color=never,",
    "vc --safe log -ps -pn5 -sn 5,",
    "vc --safe log main -- -p -- a,",
    "vc --safe -C log log, vc --safe -C /srv/log log",
    "vc --safe log --out x --out=y -pn007, vc --safe log --out /srv/x --out=/srv/y -pn7",
    "av -i a -an, av -i /srv/a -an",
    "img -strip in +repage -f png out, img -strip /srv/in +repage -f png out",
  })
  void aListedCommandPassesWithItsValuesRewritten(String command, String rewritten) {
    assertThat(POLICY.check(argv(command), Map.of()))
        .isEqualTo(argv(rewritten == null ? command : rewritten));
  }

  @ParameterizedTest
  @CsvSource({
    "/tmp/vc --safe log, does not list this program",
    "vc log, must start with [--safe]",
    "vc, must start with [--safe]",
    "vc --safe, a subcommand is missing",
    "vc --safe remote, a subcommand is missing",
    "vc --safe hunter2, argument 2: it is not a listed subcommand",
    "vc --safe -p log, argument 2: it is not a listed option",
    "vc --safe -- log, argument 2: it is not a listed option",
    "vc --safe log -C x, vc log refuses argument 3: it is not a listed option",
    "vc --safe log --hunter2, not a listed option",
    "vc --safe log --ou=x, not a listed option",
    "vc --safe log --outer=x, not a listed option",
    "vc --safe log -p=hunter2, not a listed option",
    "vc --safe log -psx, not a listed option",
    "vc --safe log -p-, not a listed option",
    "vc --safe log --color=hunter2, argument 3 (--color): oneOf()",
    "vc --safe log --out=, it is empty",
    "vc --safe log --out -p, argument 4 (--out): fileName()",
    "vc --safe log --out --, argument 4 (--out): fileName()",
    "vc --safe log -pn, the value of -n is missing",
    "vc --safe log -n5p, argument 3 (-n): integer",
    "vc --safe log -e=hunter2, an argument of its own",
    "vc --safe log hunter2..x, (operand 1): gitRef()",
    "vc --safe log -- -s, (operand 1): oneOf()",
    "vc --safe remote list hunter2, no operand is listed",
    "img -an in out, not a listed option",
    "img -filter in out, not a listed option",
    "img -f=png in out, not a listed option",
    "img -- in out, not a listed option",
    "img -strip, operand 1 is missing",
    "img in, must end with its last operand",
    "img in -strip, must end with its last operand",
    "img in -f png, must end with its last operand",
    "img in out -strip, argument 2: no operand is listed",
    "av -i -an, argument 2 (a required value): fileName()",
    "av -i, must start with [-i",
    "av -i a -i b, argument 3: it is not a listed option",
    "odd hunter2, turned an operand into an option",
  })
  void anythingElseIsRefusedWithItsPlaceButNotItsValue(String command, String reason) {
    assertThatThrownBy(() -> POLICY.check(argv(command), Map.of()))
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aSubcommandAddsItsVariablesToThoseOfItsProgram() {
    Map<String, String> both = Map.of("TZ", "UTC", "PAGER", "cat");
    assertThat(POLICY.check(argv("vc --safe log"), both)).hasSize(3);
    assertThatThrownBy(() -> POLICY.check(argv("vc --safe remote list"), both))
        .hasMessageContaining("variable PAGER: it is not listed");
  }

  @ParameterizedTest
  @CsvSource({"PATH, not listed", "TZ, oneOf()", "HOME, would rewrite it"})
  void aVariableThatIsUnlistedInvalidOrRewrittenIsRefused(String name, String reason) {
    assertThatThrownBy(() -> POLICY.check(argv("vc --safe log"), Map.of(name, "hunter2")))
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContainingAll(name, reason)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aSyntaxIsNotChangedByExtendingIt() {
    Policy policy =
        Policy.of(
            "ls",
            ls -> {
              Syntax _ = ls.flags("-l");
              return ls;
            });
    assertThatThrownBy(() -> policy.check(argv("ls -l"), Map.of()))
        .isInstanceOf(ArgumentRejectedException.class);
  }

  @Test
  void anAmbiguousDeclarationFailsAtOnce() {
    List<UnaryOperator<Syntax>> mistakes =
        List.of(
            s -> s.flags("l"),
            s -> s.flags("--"),
            s -> s.option("--a=", IN_SRV),
            s -> s.flags("-l").option("-l", IN_SRV),
            s -> s.option("-l", IN_SRV).flags("-l"),
            s -> s.option("-l", IN_SRV).option("-l", IN_SRV),
            s -> s.attachedOption("--l", IN_SRV).option("--l", IN_SRV),
            s -> s.operands(IN_SRV).operand(IN_SRV),
            s -> s.operands(IN_SRV).operands(IN_SRV),
            s -> s.subcommand("a", a -> a).operands(IN_SRV),
            s -> s.subcommand("-a", a -> a));
    for (UnaryOperator<Syntax> mistake : mistakes) {
      assertThatIllegalArgumentException().isThrownBy(() -> Policy.of("x", mistake));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> POLICY.or(Policy.of("vc", vc -> vc)));
  }

  @Test
  void aPolicyOfTheCallersOwnValidatorsLoadsNoGuava() throws Exception {
    assertThat(Jvm.of(OwnValidators.class).options("-verbose:class").run())
        .anyMatch(line -> line.contains(PolicyCheck.class.getName()))
        .noneMatch(line -> line.contains("com.google.common"));
  }

  static final class OwnValidators {
    public static void main(String[] args) {
      Validator any = value -> value;
      Policy policy = Policy.of("x", x -> x.operand(any.and(any).or(any)));
      System.exit(policy.check(List.of("x", "a"), Map.of()).size() - 2);
    }
  }

  private static List<String> argv(String command) {
    return List.of(command.split(" "));
  }
}
