package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.sandbox.FilterTable.NO;

import dev.safeexec.internal.os.linux.libc.Syscall;

/** The calls that change a file without Landlock's leave, and how each one names its file. */
enum MetadataCall {
  CHMOD(90, NO, Target.PATH, Change.MODE, NO),
  FCHMOD(91, 52, Target.DESCRIPTOR, Change.MODE, NO),
  FCHMODAT(268, 53, Target.RELATIVE_PATH, Change.MODE, NO),
  FCHMODAT2(452, 452, Target.RELATIVE_PATH, Change.MODE, 3),
  CHOWN(92, NO, Target.PATH, Change.OWNER, NO),
  LCHOWN(94, NO, Target.LINK, Change.OWNER, NO),
  FCHOWN(93, 55, Target.DESCRIPTOR, Change.OWNER, NO),
  FCHOWNAT(260, 54, Target.RELATIVE_PATH, Change.OWNER, 4),
  UTIME(132, NO, Target.PATH, Change.SECONDS, NO),
  UTIMES(235, NO, Target.PATH, Change.MICROSECONDS, NO),
  FUTIMESAT(261, NO, Target.RELATIVE_PATH, Change.MICROSECONDS, NO),
  UTIMENSAT(280, 88, Target.RELATIVE_PATH, Change.NANOSECONDS, 3),
  TRUNCATE(76, 45, Target.PATH, Change.SIZE, NO);

  /** What the first arguments are. */
  enum Target {
    PATH,
    /** A path whose last link is not followed. */
    LINK,
    DESCRIPTOR,
    /** A directory's descriptor, and a path. */
    RELATIVE_PATH
  }

  /** What the arguments after those set. The last three are the file's times, in that unit. */
  enum Change {
    MODE,
    OWNER,
    SIZE,
    SECONDS,
    MICROSECONDS,
    NANOSECONDS
  }

  final int number;
  final Target target;
  final Change change;

  /** The index of the argument that holds AT_ flags, if there is one. */
  final int flags;

  MetadataCall(int x8664, int aarch64, Target target, Change change, int flags) {
    this.number = Syscall.X86_64 ? x8664 : aarch64;
    this.target = target;
    this.change = change;
    this.flags = flags;
  }
}
