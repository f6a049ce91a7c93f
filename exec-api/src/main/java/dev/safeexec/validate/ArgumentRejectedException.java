package dev.safeexec.validate;

/** A value was refused before anything started. The message never holds the value. */
public final class ArgumentRejectedException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that names the rule and the position, but not the value. */
  public ArgumentRejectedException(String message) {
    super(message);
  }
}
