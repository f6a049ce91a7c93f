package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;

/** The limits that the kernel keeps for each process. */
enum Rlimit {
  CPU_SECONDS(0),
  FILE_SIZE(1),
  CORE_SIZE(4),
  OPEN_FILES(7);

  private final int resource;

  Rlimit(int resource) {
    this.resource = resource;
  }

  /** Returns a process's soft limit. */
  long of(int pid) throws ErrnoException {
    return read(pid)[0];
  }

  /** Sets both limits, but neither above what the process inherited. */
  void lower(int pid, long soft, long hard) throws ErrnoException {
    long[] inherited = read(pid);
    try (Scratch limits = Scratch.take(2 * Long.BYTES)) {
      limits.bytes.putLong(Math.min(soft, inherited[0])).putLong(Math.min(hard, inherited[1]));
      ErrnoException.check(Syscall.PRLIMIT64.call(pid, resource, limits.address));
    }
  }

  private long[] read(int pid) throws ErrnoException {
    try (Scratch limits = Scratch.take(2 * Long.BYTES)) {
      ErrnoException.check(Syscall.PRLIMIT64.call(pid, resource, 0, limits.address));
      return new long[] {finite(limits.bytes.getLong()), finite(limits.bytes.getLong())};
    }
  }

  private static long finite(long limit) {
    return limit < 0 ? Long.MAX_VALUE : limit;
  }
}
