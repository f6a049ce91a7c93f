package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What Windows' exit codes and error numbers mean. */
public final class WindowsCodes {
  static final int ACCESS_DENIED = 5;
  static final int INVALID_HANDLE = 6;
  static final int BROKEN_PIPE = 109;
  static final int PIPE_BUSY = 231;
  static final int NO_DATA = 232;
  static final int PIPE_NOT_CONNECTED = 233;
  static final int MORE_DATA = 234;
  static final int OPERATION_ABORTED = 995;
  static final int IO_INCOMPLETE = 996;
  static final int IO_PENDING = 997;

  private WindowsCodes() {}

  /** Returns the exit that a code stands for. Any of the 32 bits may be set. */
  public static Exit exit(int code) {
    return new Exit(code, null, crashName(code), false);
  }

  /** A process that Windows ends has the status as its exit code. */
  private static @Nullable String crashName(int code) {
    return switch (code) {
      case 0x80000003 -> "BREAKPOINT";
      case 0xC0000005 -> "ACCESS_VIOLATION";
      case 0xC0000006 -> "IN_PAGE_ERROR";
      case 0xC0000008 -> "INVALID_HANDLE";
      case 0xC0000017 -> "NO_MEMORY";
      case 0xC000001D -> "ILLEGAL_INSTRUCTION";
      case 0xC000007B -> "INVALID_IMAGE_FORMAT";
      case 0xC000008E -> "FLOAT_DIVIDE_BY_ZERO";
      case 0xC0000094 -> "INTEGER_DIVIDE_BY_ZERO";
      case 0xC0000095 -> "INTEGER_OVERFLOW";
      case 0xC0000096 -> "PRIVILEGED_INSTRUCTION";
      case 0xC00000FD -> "STACK_OVERFLOW";
      case 0xC0000135 -> "DLL_NOT_FOUND";
      case 0xC0000139 -> "ENTRYPOINT_NOT_FOUND";
      case 0xC000013A -> "CONTROL_C_EXIT";
      case 0xC0000142 -> "DLL_INIT_FAILED";
      case 0xC0000374 -> "HEAP_CORRUPTION";
      case 0xC0000409 -> "STACK_BUFFER_OVERRUN";
      case 0xC0000417 -> "INVALID_CRUNTIME_PARAMETER";
      case 0xC0000602 -> "FAIL_FAST_EXCEPTION";
      default -> null;
    };
  }

  /** Explains the error of starting a program that is known to exist, in a directory that does. */
  public static LaunchException launchFailure(int error) {
    return switch (error) {
      case ACCESS_DENIED, 225, 1260, 4551 ->
          LaunchException.notExecutable(
              describe(error)
                  + ". Check the file's permissions, and the system's security policy.");
      case 740 ->
          LaunchException.notExecutable(
              "it demands to run as an administrator. Start the JVM as one.");
      case 11, 191, 192, 193, 216 ->
          LaunchException.notAProgram("it is not a program for this Windows and this processor.");
      case 206 ->
          LaunchException.argumentsTooLong(
              "its path or its command line is too long for Windows. Pass the data through stdin or a file.");
      case 267 ->
          LaunchException.directoryNotFound(
              "Windows does not accept the working directory, whose path can have 258 characters at most.");
      case 4, 8, 14, 1450, 1455, 1816 ->
          LaunchException.outOfResources(
              "Windows is out of memory, handles or processes (error "
                  + error
                  + "). Run fewer at once, or raise the limit.");
      default -> LaunchException.other("the OS reported: " + describe(error) + ".");
    };
  }

  /** Puts an error number into words. */
  static String describe(int error) {
    return switch (error) {
      case 2, 3 -> "no such file or directory";
      case ACCESS_DENIED -> "access is denied";
      case 19 -> "the disk is write-protected";
      case 32, 33 -> "another process is using the file";
      case 112 -> "the disk is full";
      case 123 -> "the name is not valid";
      case 225 -> "a virus scanner blocks the file";
      case 1260, 4551 -> "a policy blocks the program";
      default -> "Windows error " + error;
    };
  }

  /** Returns the result of a call on the way to a launch, or throws if it is a negated error. */
  static long orLaunchFailure(long result) throws LaunchException {
    if (result < 0) {
      throw launchFailure((int) -result);
    }
    return result;
  }

  /** Returns a call's result, or throws if it is a negated error. */
  static long check(long result, String call) throws IOException {
    if (result < 0) {
      throw new IOException(call + " failed: " + describe((int) -result));
    }
    return result;
  }
}
