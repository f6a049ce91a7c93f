package dev.safeexec.internal.os.unix;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.os.LaunchException;
import java.io.IOException;

/** Linux error numbers. Those below 35, {@code EAGAIN} apart, are the same on every Unix. */
public final class Errno {
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int ESRCH = 3;
  public static final int EINTR = 4;
  public static final int EIO = 5;
  public static final int E2BIG = 7;
  public static final int ENOEXEC = 8;
  public static final int EBADF = 9;
  public static final int EAGAIN = 11;
  public static final int ENOMEM = 12;
  public static final int EACCES = 13;
  public static final int ENFILE = 23;
  public static final int EMFILE = 24;
  public static final int ETXTBSY = 26;
  public static final int ENOSPC = 28;
  public static final int EPIPE = 32;

  private Errno() {}

  /** Puts an errno into words. */
  public static String describe(int errno) {
    return switch (errno) {
      case EPERM -> "operation not permitted";
      case ENOENT -> "no such file or directory";
      case ENOMEM -> "out of memory";
      case EACCES -> "permission denied";
      case 20 -> "not a directory";
      case 21 -> "it is a directory";
      case ENFILE, EMFILE -> "too many open files";
      case ETXTBSY -> "the file is busy, open both to write and to run";
      case ENOSPC -> "no space left on the device";
      case 30 -> "read-only file system";
      case 36 -> "file name too long";
      case 40 -> "too many symbolic links";
      default -> "errno " + errno;
    };
  }

  /** Explains the errno of starting a program that is known to exist, in a directory that does. */
  public static LaunchException launchFailure(int errno) {
    return switch (errno) {
      case ENOENT ->
          LaunchException.interpreterNotFound(
              "its interpreter or loader was not found. Install it.");
      case ENOEXEC ->
          LaunchException.notAProgram(
              "it is not a binary for this machine and has no #! line. Add one, or run its interpreter with the file as an argument.");
      case EACCES ->
          LaunchException.notExecutable(
              "permission was denied. Check the modes of the file, its interpreter and the working directory, and that the mount allows execution.");
      case E2BIG ->
          LaunchException.argumentsTooLong(
              "the arguments and environment are too long for the OS (on Linux 128 KiB each, and usually 2 MiB in all). Pass the data through stdin or a file.");
      case EMFILE, ENFILE ->
          LaunchException.outOfResources(
              "no file descriptors are left (too many open files). Close some, or raise ulimit -n.");
      case EAGAIN, ENOMEM ->
          LaunchException.outOfResources(
              "the OS is out of processes or memory. Run fewer at once, or raise the limit.");
      default -> LaunchException.other("the OS reported: " + describe(errno) + ".");
    };
  }

  /** Tells whether a system call's result says that descriptors or memory have run out. */
  public static boolean isShortage(long result) {
    return result == -EMFILE || result == -ENFILE || result == -ENOMEM;
  }

  /** Returns the result of a call that a launch needs, or throws if it is a negated errno. */
  @CanIgnoreReturnValue
  public static int checkLaunch(long result) throws LaunchException {
    if (result < 0) {
      throw launchFailure((int) -result);
    }
    return (int) result;
  }

  /** Returns a system call's result, or throws if it is a negated errno. */
  public static int check(long result, String call) throws IOException {
    if (result < 0) {
      throw new IOException(call + " failed: " + describe((int) -result));
    }
    return (int) result;
  }
}
