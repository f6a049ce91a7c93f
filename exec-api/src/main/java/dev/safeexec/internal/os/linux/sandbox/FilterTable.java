package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.sandbox.Verdict.ALLOW;
import static dev.safeexec.internal.os.linux.sandbox.Verdict.ASK;
import static dev.safeexec.internal.os.linux.sandbox.Verdict.argument;

import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.List;

/**
 * The seccomp filter. Each row gives a call's name and its numbers on x86-64 and AArch64. A call
 * that has no row is allowed if it is older than the table, and does not exist if it is newer.
 */
final class FilterTable {
  /** In place of a number: this architecture has no such call. */
  static final int NO = -1;

  /** The descriptor whose {@code fchdir} is the gate. No process has so many. */
  static final int GATE = 0xfff17;

  private static final Verdict FORBID = Verdict.fail(Errno.EPERM);
  private static final Verdict DENY = Verdict.fail(Errno.EACCES);
  private static final Verdict UNSUPPORTED = Verdict.fail(ErrnoException.EOPNOTSUPP);

  /** Programs take this for an older kernel, and fall back to calls that the filter can judge. */
  private static final Verdict ABSENT = Verdict.fail(ErrnoException.ENOSYS);

  private static final int ARCHITECTURE = Syscall.X86_64 ? 0xc000003e : 0xc00000b7;

  // The numbers that were reviewed: up to rseq, and from pidfd_send_signal to futex_requeue.
  private static final int LAST_OLD = Syscall.X86_64 ? 334 : 293;
  private static final int FIRST_SHARED = 424;
  private static final int LAST_SHARED = 456;

  private final List<Verdict> verdicts = new ArrayList<>();

  private FilterTable() {
    for (int number = 0; number <= LAST_SHARED; number++) {
      boolean unassigned = !Syscall.X86_64 && number >= 244 && number < 260;
      verdicts.add((number <= LAST_OLD && !unassigned) || number >= FIRST_SHARED ? ALLOW : ABSENT);
    }
    verdicts.add(ABSENT); // All later ones, and x32.
  }

  /** Returns the filter for that much network, on a kernel with that version of Landlock. */
  static Verdict build(Network network, int abi) {
    FilterTable table = new FilterTable();
    table.files(abi);
    table.devices();
    table.sockets(network);
    table.otherProcesses();
    table.signals(abi);
    table.sharedObjects();
    table.kernel();
    // A 32-bit call has other numbers, and would pass every row.
    return Verdict.architecture().is(ARCHITECTURE, Verdict.byNumber(table.verdicts), Verdict.KILL);
  }

  private void files(int abi) {
    row("fchdir", 81, 50, argument(0).is(GATE, ASK, ALLOW));
    for (MetadataCall call : MetadataCall.values()) {
      boolean landlockJudges = call == MetadataCall.TRUNCATE && abi >= Ruleset.ABI_TRUNCATE;
      set(call.number, landlockJudges ? ALLOW : ASK);
    }
    row("open", 2, NO, opening(1, abi));
    row("openat", 257, 56, opening(2, abi));
    row("openat2", 437, 437, ABSENT);
    row("creat", 85, NO, withoutSetId(1));
    row("mknod", 133, NO, withoutSetId(1));
    row("mknodat", 259, 33, withoutSetId(2));
    row("setxattr", 188, 5, UNSUPPORTED);
    row("lsetxattr", 189, 6, UNSUPPORTED);
    row("fsetxattr", 190, 7, UNSUPPORTED);
    row("getxattr", 191, 8, UNSUPPORTED);
    row("lgetxattr", 192, 9, UNSUPPORTED);
    row("listxattr", 194, 11, UNSUPPORTED);
    row("llistxattr", 195, 12, UNSUPPORTED);
    row("removexattr", 197, 14, UNSUPPORTED);
    row("lremovexattr", 198, 15, UNSUPPORTED);
    row("fremovexattr", 199, 16, UNSUPPORTED);
    row("inotify_init", 253, NO, ABSENT);
    row("inotify_init1", 294, 26, ABSENT);
    row("fanotify_init", 300, 262, ABSENT);
    row("name_to_handle_at", 303, 264, UNSUPPORTED);
    row("open_by_handle_at", 304, 265, FORBID);
    // A hole in a file that the JVM has mapped could crash it, once the disk is full.
    row("madvise", 28, 233, argument(2).is(9, UNSUPPORTED, ALLOW)); // MADV_REMOVE
    row("fallocate", 285, 47, argument(1).is(0, ALLOW, UNSUPPORTED));
    row("uselib", 134, NO, ABSENT);
  }

  /** Judges an open, whose mode follows its flags. */
  private static Verdict opening(int flags, int abi) {
    int accessMode = 3;
    int truncate = 01000;
    int create = 0100 | 020000000; // O_CREAT, O_TMPFILE
    Verdict rest = argument(flags).hasAny(create, withoutSetId(flags + 1), ALLOW);
    if (abi < Ruleset.ABI_TRUNCATE) {
      rest = argument(flags).masked(accessMode | truncate).is(truncate, DENY, rest);
    }
    // Access mode 3 neither reads nor writes, so Landlock would let it open any file.
    return argument(flags).masked(accessMode).is(accessMode, DENY, rest);
  }

  /** A set-user-ID file would hand the JVM's user to whoever runs it later. */
  private static Verdict withoutSetId(int mode) {
    return argument(mode).hasAny(MetadataCalls.SET_ID, FORBID, ALLOW);
  }

  /** Other requests can change a file that is open for reading, or type on a terminal. */
  private void devices() {
    List<Integer> requests =
        List.of(
            0x5401,
            0x5402,
            0x5403,
            0x5404, // TCGETS, TCSETS, TCSETSW, TCSETSF
            0x802c542a,
            0x402c542b,
            0x402c542c,
            0x402c542d, // the same for termios2
            0x5409,
            0x540a,
            0x540b,
            0x5411, // TCSBRK, TCXONC, TCFLSH, TIOCOUTQ
            0x540f,
            0x5410,
            0x5429,
            0x5422, // TIOCGPGRP, TIOCSPGRP, TIOCGSID, TIOCNOTTY
            0x5413,
            0x5414, // TIOCGWINSZ, TIOCSWINSZ
            0x541b,
            0x5421,
            0x5450,
            0x5451, // FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
            0x40049409,
            0x4020940d,
            0x80086601, // FICLONE, FICLONERANGE, FS_IOC_GETFLAGS
            0x8910,
            0x8912,
            0x8913,
            0x8915, // SIOCGIFNAME, -CONF, -FLAGS, -ADDR
            0x8919,
            0x891b,
            0x8921,
            0x8933); // SIOCGIFBRDADDR, -NETMASK, -MTU, -INDEX
    row("ioctl", 16, 29, argument(1).in(requests, ALLOW, Verdict.fail(ErrnoException.ENOTTY)));
  }

  private void sockets(Network network) {
    List<Integer> ip = List.of(2, 10); // AF_INET, AF_INET6
    Verdict.Word type = argument(1).masked(0xf);
    // A datagram pair could send to any named socket. SOCK_STREAM and SOCK_SEQPACKET cannot.
    row("socketpair", 53, 199, argument(0).is(1, type.in(List.of(1, 5), ALLOW, DENY), DENY));
    if (network == Network.ALL) {
      // Programs ask NETLINK_ROUTE for the machine's addresses.
      Verdict routes = argument(0).is(16, argument(2).is(0, ALLOW, DENY), DENY);
      row("socket", 41, 198, argument(0).in(ip, ALLOW, routes));
      return;
    }
    // Landlock knows only plain TCP: not MPTCP, not Fast Open, and not a listen without a bind.
    Verdict tcp =
        argument(0).in(ip, type.is(1, argument(2).in(List.of(0, 6), ALLOW, DENY), DENY), DENY);
    int fastOpen = 0x20000000;
    row("socket", 41, 198, network == Network.PORTS ? tcp : DENY);
    row("connect", 42, 203, network == Network.PORTS ? ALLOW : DENY);
    row("bind", 49, 200, DENY);
    row("listen", 50, 201, DENY);
    row("sendto", 44, 206, argument(3).hasAny(fastOpen, DENY, ALLOW));
    row("sendmsg", 46, 211, argument(2).hasAny(fastOpen, DENY, ALLOW));
    row("sendmmsg", 307, 269, argument(3).hasAny(fastOpen, DENY, ALLOW));
  }

  private void otherProcesses() {
    row("ptrace", 101, 117, FORBID);
    row("process_vm_readv", 310, 270, FORBID);
    row("process_vm_writev", 311, 271, FORBID);
    row("pidfd_getfd", 438, 438, FORBID);
    row("process_madvise", 440, 440, FORBID);
    row("process_mrelease", 448, 448, FORBID);
    row("kcmp", 312, 272, FORBID);
    row("migrate_pages", 256, 238, FORBID);
    row("move_pages", 279, 239, FORBID);
    row("perf_event_open", 298, 241, FORBID);

    // These limits have no effect, and hold the mark by which the engine finds the tree.
    List<Integer> marks = List.of(5, 10, 15); // RLIMIT_RSS, RLIMIT_LOCKS, RLIMIT_RTTIME
    Verdict ownProcess = argument(0).is(0, ALLOW, ASK);
    Verdict onlyReading = argument(2).is(0, Verdict.highHalf(2).is(0, ownProcess, FORBID), FORBID);
    row("setrlimit", 160, 164, argument(0).in(marks, FORBID, ALLOW));
    set(ProcessCall.PRLIMIT.number, argument(1).in(marks, onlyReading, ownProcess));
    set(ProcessCall.SCHED_SETAFFINITY.number, ownProcess);
    set(ProcessCall.SCHED_SETATTR.number, ownProcess);
    set(ProcessCall.SCHED_SETPARAM.number, ownProcess);
    set(ProcessCall.SCHED_SETSCHEDULER.number, ownProcess);
    // The first argument says whether the second is a process, a group or a user.
    Verdict secondIsOwn = argument(1).is(0, ALLOW, ASK);
    set(ProcessCall.SETPRIORITY.number, argument(0).is(0, secondIsOwn, FORBID));
    set(ProcessCall.IOPRIO_SET.number, argument(0).is(1, secondIsOwn, FORBID));
  }

  private void signals(int abi) {
    if (abi < Ruleset.ABI_SIGNALS) {
      set(ProcessCall.KILL.number, ASK);
      set(ProcessCall.TKILL.number, ASK);
      set(ProcessCall.TGKILL.number, ASK);
      set(ProcessCall.SIGQUEUE.number, ASK);
      set(ProcessCall.TGSIGQUEUE.number, ASK);
      row("pidfd_open", 434, 434, ABSENT);
      row("pidfd_send_signal", 424, 424, ABSENT);
      row("fcntl", 72, 25, argument(1).in(List.of(8, 15), FORBID, ALLOW)); // F_SETOWN and _EX
    }
  }

  /** What processes share by a key or a name that is not a file's. */
  private void sharedObjects() {
    row("shmget", 29, 194, ABSENT);
    row("shmat", 30, 196, ABSENT);
    row("shmctl", 31, 195, ABSENT);
    row("semget", 64, 190, ABSENT);
    row("semop", 65, 193, ABSENT);
    row("semtimedop", 220, 192, ABSENT);
    row("semctl", 66, 191, ABSENT);
    row("msgget", 68, 186, ABSENT);
    row("msgsnd", 69, 189, ABSENT);
    row("msgrcv", 70, 188, ABSENT);
    row("msgctl", 71, 187, ABSENT);
    row("mq_open", 240, 180, ABSENT);
    row("mq_unlink", 241, 181, ABSENT);
    row("add_key", 248, 217, ABSENT);
    row("request_key", 249, 218, ABSENT);
    row("keyctl", 250, 219, ABSENT);
  }

  /** Ways around the filter, and parts of the kernel that need no capability to reach. */
  private void kernel() {
    int namespaces = 0x7e020000;
    int newTime = 0x80;
    int sameParent = 0x8000;
    int newListener = 8;
    row("clone", 56, 220, argument(0).hasAny(namespaces | sameParent, FORBID, ALLOW));
    row("clone3", 435, 435, ABSENT);
    row("unshare", 272, 97, argument(0).hasAny(namespaces | newTime, FORBID, ALLOW));
    row("setns", 308, 268, FORBID);
    // A later listener would be asked instead of ours.
    row("seccomp", 317, 277, argument(1).hasAny(newListener, FORBID, ALLOW));
    row("io_uring_setup", 425, 425, ABSENT);
    row("io_uring_enter", 426, 426, ABSENT);
    row("io_uring_register", 427, 427, ABSENT);
    row("open_tree", 428, 428, ABSENT);
    row("move_mount", 429, 429, ABSENT);
    row("fsopen", 430, 430, ABSENT);
    row("fsconfig", 431, 431, ABSENT);
    row("fsmount", 432, 432, ABSENT);
    row("fspick", 433, 433, ABSENT);
    row("mount_setattr", 442, 442, ABSENT);
    row("mount", 165, 40, FORBID);
    row("umount2", 166, 39, FORBID);
    row("quotactl", 179, 60, FORBID);
    row("quotactl_fd", 443, 443, FORBID);
    row("bpf", 321, 280, FORBID);
    row("userfaultfd", 323, 282, FORBID);
    row("memfd_secret", 447, 447, ABSENT);
    row("modify_ldt", 154, NO, FORBID);
    row("syslog", 103, 116, FORBID);
  }

  @SuppressWarnings("ReferenceEquality") // There is one ALLOW.
  private void row(String name, int x8664, int aarch64, Verdict verdict) {
    int number = Syscall.X86_64 ? x8664 : aarch64;
    if (number != NO && verdicts.get(number) != ALLOW) {
      throw new IllegalStateException("The number of " + name + " already has a row.");
    }
    set(number, verdict);
  }

  private void set(int number, Verdict verdict) {
    if (number != NO) {
      verdicts.set(number, verdict);
    }
  }
}
