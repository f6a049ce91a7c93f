package dev.safeexec.command;

/** A program could not be started. Nothing is left running. */
public final class StartException extends ExecException {
  private static final long serialVersionUID = 1L;

  /** Why not. */
  public enum Reason {
    /** There is no such file, or none of that name on the PATH. */
    PROGRAM_NOT_FOUND,
    /** The working directory is missing. */
    DIRECTORY_NOT_FOUND,
    /** The interpreter in its {@code #!} line, or its loader, is missing. */
    INTERPRETER_NOT_FOUND,
    /** Permission to run it was denied. */
    NOT_EXECUTABLE,
    /** Only a shell would run it: it lacks {@code #!}, or is a batch file with unsafe arguments. */
    NOT_A_PROGRAM,
    /** The arguments and environment exceed the OS's limit. */
    ARGUMENTS_TOO_LONG,
    /** There are no descriptors, processes or memory left. */
    OUT_OF_RESOURCES,
    /** The file of a source or sink cannot be opened. */
    REDIRECT_FAILED,
    /** This platform cannot do what the command asks. */
    UNSUPPORTED,
    /** Anything else; see the message. */
    OTHER
  }

  /** The cause, as a value. */
  private final Reason reason;

  StartException(String message, Reason reason) {
    super(message);
    this.reason = reason;
  }

  /** Returns why it could not start. */
  public Reason reason() {
    return reason;
  }
}
