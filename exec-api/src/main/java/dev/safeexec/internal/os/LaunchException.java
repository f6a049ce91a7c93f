package dev.safeexec.internal.os;

import org.jspecify.annotations.Nullable;

/**
 * A process did not start. Each factory takes the rest of a sentence that begins "Cannot start the
 * program: " and holds no argument or environment value. The public {@code StartException.Reason}
 * of the same name says when it applies.
 */
public final class LaunchException extends Exception {
  private static final long serialVersionUID = 1L;

  private final @Nullable String reason;
  private int stage;

  private LaunchException(@Nullable String reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** A value cannot arrive exactly, or is ambiguous. Users get an ArgumentRejectedException. */
  public static LaunchException refused(String message) {
    return new LaunchException(null, message);
  }

  /** Says that the program was not found, and what to do. A remark may be empty. */
  public static LaunchException programNotFound(String name, boolean isPath, String remark) {
    String remedy;
    if (name.indexOf(' ', 1) > 0) {
      remedy =
          "The name holds a space. A command is never split into words, so pass each argument separately, as in Command.of(\"ls\", \"-la\").";
    } else {
      remedy = isPath ? "Check the path." : "Install it, or give its absolute path.";
    }
    return new LaunchException(
        "PROGRAM_NOT_FOUND",
        "the program was not found" + (isPath ? ". " : " on the PATH. ") + remark + remedy);
  }

  public static LaunchException directoryNotFound(String message) {
    return new LaunchException("DIRECTORY_NOT_FOUND", message);
  }

  public static LaunchException interpreterNotFound(String message) {
    return new LaunchException("INTERPRETER_NOT_FOUND", message);
  }

  public static LaunchException notExecutable(String message) {
    return new LaunchException("NOT_EXECUTABLE", message);
  }

  public static LaunchException notAProgram(String message) {
    return new LaunchException("NOT_A_PROGRAM", message);
  }

  public static LaunchException argumentsTooLong(String message) {
    return new LaunchException("ARGUMENTS_TOO_LONG", message);
  }

  public static LaunchException outOfResources(String message) {
    return new LaunchException("OUT_OF_RESOURCES", message);
  }

  public static LaunchException redirectFailed(String message) {
    return new LaunchException("REDIRECT_FAILED", message);
  }

  public static LaunchException unsupported(String message) {
    return new LaunchException("UNSUPPORTED", message);
  }

  public static LaunchException other(String message) {
    return new LaunchException("OTHER", message);
  }

  /** Returns the name of the public reason, or null if a value was refused. */
  public @Nullable String reason() {
    return reason;
  }

  /** Tells whether the program's interpreter or loader is what is missing. */
  public boolean isInterpreterNotFound() {
    return "INTERPRETER_NOT_FOUND".equals(reason);
  }

  /** Returns the index of the pipeline stage that failed. */
  public int stage() {
    return stage;
  }

  /** Records which stage failed, and returns this. */
  public LaunchException atStage(int index) {
    stage = index;
    return this;
  }
}
