package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.util.Arrays;

/** The system calls that only this package makes. Each returns its result or the negated errno. */
enum SandboxSyscall {
  CAPGET(125, 90),
  CAPSET(126, 91),
  FCHMODAT(268, 53),
  FCHOWNAT(260, 54),
  GETRANDOM(318, 278),
  KCMP(312, 272),
  LANDLOCK_ADD_RULE(445, 445),
  LANDLOCK_CREATE_RULESET(444, 444),
  LANDLOCK_RESTRICT_SELF(446, 446),
  MKDIRAT(258, 34),
  MKNODAT(259, 33),
  OPENAT2(437, 437),
  PROCESS_VM_READV(310, 270),
  RENAMEAT(264, 38),
  SECCOMP(317, 277),
  STATX(332, 291),
  TRUNCATE(76, 45),
  UNLINKAT(263, 35),
  UTIMENSAT(280, 88);

  private final int number;

  SandboxSyscall(int x8664, int aarch64) {
    number = Syscall.X86_64 ? x8664 : aarch64;
  }

  /** Makes the call. Arguments that are left out are 0. */
  long call(long... arguments) {
    long[] all = Arrays.copyOf(arguments, 6);
    return Syscall.raw(number, all[0], all[1], all[2], all[3], all[4], all[5]);
  }

  /** Makes a call whose first two arguments are a directory and a name in it. */
  long at(int directory, byte[] name, long... more) {
    try (Scratch scratch = Scratch.take(name.length + 1)) {
      long[] rest = Arrays.copyOf(more, 3);
      return call(directory, scratch.string(name), rest[0], rest[1], rest[2]);
    }
  }
}
