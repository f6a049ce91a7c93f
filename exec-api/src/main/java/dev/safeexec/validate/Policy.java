package dev.safeexec.validate;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * An allowlist for whole commands: which programs may run, with which arguments and environment
 * variables. Anything unlisted is refused. Immutable and thread-safe.
 *
 * <pre>{@code
 * Policy policy = Policy.of("git", git -> git
 *     .flags("--no-pager")
 *     .subcommand("log", log -> log
 *         .flags("--oneline")
 *         .option("--max-count", Validators.integer(1, 1000))
 *         .operands(Validators.gitRef())));
 * }</pre>
 *
 * <p>Attach it with {@code Command.policy}, which checks it just before each launch.
 */
@CheckReturnValue
public final class Policy {
  private final Map<String, Syntax> programs;

  private Policy(Map<String, Syntax> programs) {
    this.programs = programs;
  }

  /**
   * Returns a policy that allows one program.
   *
   * @param program the program exactly as commands give it: {@code git} does not allow {@code
   *     /tmp/git}, nor {@code /usr/bin/git}
   * @param syntax given a syntax that allows nothing, returns what the program may be passed
   */
  public static Policy of(String program, UnaryOperator<Syntax> syntax) {
    if (program.isEmpty()) {
      throw new IllegalArgumentException("A policy's program name is empty.");
    }
    return new Policy(Map.of(program, syntax.apply(Syntax.NOTHING)));
  }

  /**
   * Returns a policy that allows the programs of this one and those of {@code other}.
   *
   * @throws IllegalArgumentException if both list the same program
   */
  public Policy or(Policy other) {
    Map<String, Syntax> both = new LinkedHashMap<>(programs);
    for (Map.Entry<String, Syntax> program : other.programs.entrySet()) {
      if (both.put(program.getKey(), program.getValue()) != null) {
        throw new IllegalArgumentException(
            "Both policies list " + program.getKey() + ". Declare each program once.");
      }
    }
    return new Policy(both);
  }

  /**
   * Checks a command without running it.
   *
   * @param argv the program as the caller gave it, then its arguments
   * @param environment the variables that the caller set, without the inherited ones
   * @return the argv to pass: of the same length, with each value as its validator returned it
   * @throws ArgumentRejectedException if any part is unlisted, refused or missing
   */
  public List<String> check(List<String> argv, Map<String, String> environment) {
    Syntax syntax = argv.isEmpty() ? null : programs.get(argv.get(0));
    if (syntax == null) {
      throw new ArgumentRejectedException(
          "The policy does not list this program. It lists " + programs.keySet() + ".");
    }
    return new PolicyCheck(argv, environment).against(syntax);
  }

  /** Names the programs that this policy lists. */
  @Override
  public String toString() {
    return "Policy" + programs.keySet();
  }
}
