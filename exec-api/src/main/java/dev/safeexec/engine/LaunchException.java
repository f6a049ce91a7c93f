package dev.safeexec.engine;

/** A process did not start. The message holds no argument or environment value. */
public final class LaunchException extends Exception {
  private static final long serialVersionUID = 1L;

  /** The cause. All but the first are the public reasons of the same names. */
  public enum Kind {
    /** A value cannot arrive exactly, or is ambiguous. */
    REFUSED,
    PROGRAM_NOT_FOUND,
    DIRECTORY_NOT_FOUND,
    INTERPRETER_NOT_FOUND,
    NOT_EXECUTABLE,
    NOT_A_PROGRAM,
    ARGUMENTS_TOO_LONG,
    OUT_OF_RESOURCES,
    REDIRECT_FAILED,
    UNSUPPORTED,
    OTHER
  }

  private final Kind kind;
  private int stage;

  /** Takes the rest of a sentence that begins "Cannot start the program: ". */
  public LaunchException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Explains the errno of starting a program that is known to exist, in a directory that does. */
  public static LaunchException ofErrno(int errno) {
    return switch (errno) {
      case Errno.ENOENT ->
          new LaunchException(
              Kind.INTERPRETER_NOT_FOUND, "its interpreter or loader was not found. Install it.");
      case Errno.ENOEXEC -> notAProgram();
      case Errno.EACCES ->
          new LaunchException(
              Kind.NOT_EXECUTABLE,
              "permission was denied. Check the modes of the file, its interpreter and the working directory, and that the mount allows execution.");
      case Errno.E2BIG ->
          new LaunchException(
              Kind.ARGUMENTS_TOO_LONG,
              "the arguments and environment are too long for the OS (on Linux 128 KiB each, and usually 2 MiB in all). Pass the data through stdin or a file.");
      case Errno.EMFILE, Errno.ENFILE ->
          new LaunchException(
              Kind.OUT_OF_RESOURCES,
              "no file descriptors are left (too many open files). Close some, or raise ulimit -n.");
      case Errno.EAGAIN, Errno.ENOMEM ->
          new LaunchException(
              Kind.OUT_OF_RESOURCES,
              "the OS is out of processes or memory. Run fewer at once, or raise the limit.");
      default -> new LaunchException(Kind.OTHER, "the OS reported: " + Errno.describe(errno) + ".");
    };
  }

  /** Says that the file is neither a binary for this machine nor a script. */
  public static LaunchException notAProgram() {
    return new LaunchException(
        Kind.NOT_A_PROGRAM,
        "it is not a binary for this machine and has no #! line. Add one, or run its interpreter with the file as an argument.");
  }

  public Kind kind() {
    return kind;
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
