package dev.safeexec.validate;

/** An allowlist for one argument. */
@FunctionalInterface
public interface Validator {
  /**
   * Returns the text to pass to the program.
   *
   * @throws ArgumentRejectedException if the value is not allowed
   */
  String check(String value);
}
