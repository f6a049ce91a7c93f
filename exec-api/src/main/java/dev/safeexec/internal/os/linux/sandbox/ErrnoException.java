package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.unix.Errno;

/** A system call failed, or is to fail in the child. */
final class ErrnoException extends Exception {
  static final int EFAULT = 14;
  static final int EBUSY = 16;
  static final int EISDIR = 21;
  static final int EINVAL = 22;
  static final int ENOTTY = 25;
  static final int EFBIG = 27;
  static final int ENAMETOOLONG = 36;
  static final int ENOSYS = 38;
  static final int ENOTEMPTY = 39;
  static final int EOPNOTSUPP = 95;

  private static final long serialVersionUID = 1L;

  final int errno;

  ErrnoException(int errno) {
    super(Errno.describe(errno), null, false, false);
    this.errno = errno;
  }

  /** Returns a system call's result, or throws if it is a negated errno. */
  static int check(long result) throws ErrnoException {
    if (result < 0) {
      throw new ErrnoException((int) -result);
    }
    return (int) result;
  }

  /** Tells whether something ran out, so that another try may succeed. */
  boolean isShortage() {
    return Errno.isShortage(-errno) || errno == Errno.EAGAIN;
  }

  /** Explains a start that failed, as in "its cgroup cannot be made: permission denied." */
  LaunchException failedStart(String what, String remedy) {
    return isShortage()
        ? Errno.launchFailure(errno)
        : LaunchException.other((what + ": " + getMessage() + ". " + remedy).strip());
  }
}
