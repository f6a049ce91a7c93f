package dev.safeexec.validate;

import static dev.safeexec.validate.Validators.matching;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded policies, each with a command made of its listed parts. */
@Tag("one-engine")
class PolicyPropertyTest {
  /** No generated policy lists these, and no generated validator accepts them. */
  private static final List<String> UNLISTED =
      List.of(
          "-z",
          "-az",
          "-zo",
          "--exec",
          "--exec=v1",
          "--al",
          "--all=v1",
          "--opt=z",
          "-oz",
          "+z",
          "-",
          "",
          "z",
          "sub",
          "@v1");

  @Test
  void listedPartsPassAndAnUnlistedOneAnywhereIsRefused() {
    for (int seed = 0; seed < 400; seed++) {
      Case made = new Case(new Random(seed));
      Policy policy = Policy.of("tool", syntax -> made.level(syntax, 0));
      assertEquals(made.argv, policy.check(made.argv, made.environment));

      for (int place = 0; place <= made.argv.size(); place++) {
        for (String part : UNLISTED) {
          List<String> argv = new ArrayList<>(made.argv);
          argv.add(place, part);
          assertThrows(
              ArgumentRejectedException.class,
              () -> policy.check(argv, made.environment),
              argv::toString);
        }
      }
      made.environment.put("UNLISTED", "v1");
      assertThrows(
          ArgumentRejectedException.class, () -> policy.check(made.argv, made.environment));
    }
  }

  private static final class Case {
    private static final Validator VALUE = matching("v[0-9]");
    private static final Validator OPERAND = matching("o[0-9]");
    private static final Validator PATH = matching("-?p[0-9]");

    final List<String> argv = new ArrayList<>(List.of("tool"));
    final Map<String, String> environment = new HashMap<>();
    private final Random random;

    Case(Random random) {
      this.random = random;
    }

    /** Lists some parts, and appends a command line that uses them. */
    Syntax level(Syntax syntax, int depth) {
      if (random.nextInt(4) == 0) {
        syntax = syntax.startsWith("--first").followedBy(VALUE);
        argv.addAll(List.of("--first", "v1"));
      }
      if (random.nextBoolean()) {
        syntax = syntax.env("V" + depth, VALUE);
        environment.put("V" + depth, "v1");
      }
      List<String> spellings = new ArrayList<>();
      syntax = options(syntax, spellings);
      some(spellings);
      if (depth < 2 && random.nextBoolean()) {
        argv.add("sub" + depth);
        return syntax
            .subcommand("other", other -> other.flags("-z", "--exec"))
            .subcommand("sub" + depth, sub -> level(sub, depth + 1));
      }
      return operands(syntax, spellings);
    }

    private Syntax options(Syntax syntax, List<String> spellings) {
      if (random.nextBoolean()) {
        syntax = syntax.flags("--all", "-word", "+plus");
        spellings.addAll(List.of("--all", "-word", "+plus"));
      }
      if (random.nextBoolean()) {
        syntax = syntax.option("--opt", VALUE).attachedOption("--only", VALUE);
        spellings.addAll(List.of("--opt v1", "--opt=v2", "--only=v3"));
      }
      if (random.nextBoolean()) {
        syntax = syntax.flags("-a", "-b").option("-o", VALUE);
        spellings.addAll(List.of("-a", "-b", "-o v1"));
        if (random.nextBoolean()) {
          syntax = syntax.clusters();
          spellings.addAll(List.of("-ab", "-bba", "-ov1", "-aov2", "-bao v3"));
        }
      }
      return syntax;
    }

    private Syntax operands(Syntax syntax, List<String> spellings) {
      for (int required = random.nextInt(3); required > 0; required--) {
        syntax = syntax.operand(OPERAND);
        argv.add("o" + required);
        some(spellings);
      }
      if (random.nextBoolean()) {
        syntax = syntax.operands(OPERAND);
        spellings.add("o7");
        some(spellings);
      }
      if (random.nextBoolean()) {
        syntax = syntax.operandsAfterDashes(PATH);
        argv.add("--");
        some(List.of("p1", "-p2"));
      }
      if (random.nextBoolean()) {
        syntax = syntax.lastOperand(matching("last"));
        argv.add("last");
      }
      return syntax;
    }

    private void some(List<String> spellings) {
      for (int n = spellings.isEmpty() ? 0 : random.nextInt(4); n > 0; n--) {
        argv.addAll(List.of(spellings.get(random.nextInt(spellings.size())).split(" ")));
      }
    }
  }
}
