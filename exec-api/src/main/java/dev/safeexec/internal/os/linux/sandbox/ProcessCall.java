package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.file.Files;
import java.nio.file.Path;

/** The calls that act on a process named by its id, which must be one of the tree's. */
enum ProcessCall {
  PRLIMIT(302, 261, 0),
  SCHED_SETAFFINITY(203, 122, 0),
  SCHED_SETATTR(314, 274, 0),
  SCHED_SETPARAM(142, 118, 0),
  SCHED_SETSCHEDULER(144, 119, 0),
  SETPRIORITY(141, 140, 1),
  IOPRIO_SET(251, 30, 1),
  KILL(62, 129, 0),
  TKILL(200, 130, 0),
  TGKILL(234, 131, 0),
  SIGQUEUE(129, 138, 0),
  TGSIGQUEUE(297, 240, 0);

  /** The index of prlimit's argument that is null when it only reads. */
  private static final int NEW_LIMIT = 2;

  final int number;

  /** The index of the argument that holds the id. */
  private final int target;

  ProcessCall(int x8664, int aarch64, int target) {
    this.number = Syscall.X86_64 ? x8664 : aarch64;
    this.target = target;
  }

  /** Throws the errno that the child is to get, unless the call stays inside the tree. */
  void requireInside(WaitingCall call, ConfinedTree tree) throws ErrnoException {
    int id = (int) call.argument(target);
    if (this == KILL && id <= 0 && id != -1) {
      if (id == 0 ? !inJvmSession(call.thread()) : hasMemberInGroup(-id, tree)) {
        return;
      }
      throw new ErrnoException(id == 0 ? Errno.EPERM : Errno.ESRCH);
    }
    if (this == PRLIMIT && call.argument(NEW_LIMIT) != 0 && !isCaller(id, call)) {
      // Any other id could pass to a thread of the JVM after the check, and a limit can end it.
      throw new ErrnoException(Errno.EPERM);
    }
    if (id > 0) {
      // Only its descendants can be in a session that the tree began.
      int session = ErrnoException.check(Syscall.GETSID.call(id));
      if ((session == Syscall.GETSID.call(call.thread()) && !inJvmSession(id))
          || isMember(id, call, tree)) {
        return;
      }
    }
    throw new ErrnoException(Errno.EPERM);
  }

  private static boolean isCaller(int id, WaitingCall call) {
    return id == call.thread()
        || id == KernelFile.number(KernelFile.read("/proc/" + call.thread() + "/status"), "Tgid:");
  }

  private static boolean inJvmSession(int id) {
    return Syscall.GETSID.call(id) == Syscall.GETSID.call(0);
  }

  private static boolean isMember(int id, WaitingCall call, ConfinedTree tree) {
    return Files.exists(Path.of("/proc/" + call.thread() + "/task/" + id))
        || tree.livePids().contains((long) id);
  }

  /** A group lies within one session, so any of its members speaks for all. */
  private static boolean hasMemberInGroup(int group, ConfinedTree tree) {
    for (long pid : tree.livePids()) {
      if (Syscall.GETPGID.call(pid) == group && !inJvmSession((int) pid)) {
        return true;
      }
    }
    return false;
  }
}
