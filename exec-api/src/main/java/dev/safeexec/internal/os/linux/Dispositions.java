package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;

/** What signals do to the JVM, as the kernel has it. */
final class Dispositions {
  private static final int SIGACTION_SIZE = 32;
  private static final long SIG_DFL = 0;
  private static final long SIG_IGN = 1;

  private Dispositions() {}

  static boolean isDefault(int signal) {
    return handlerOf(signal) == SIG_DFL;
  }

  /** While SIGCHLD is ignored the kernel drops exit statuses. The JDK resets it in the same way. */
  static void keepExitStatuses() {
    if (handlerOf(Signals.CHLD) == SIG_IGN) {
      try (Scratch action = defaultAction()) {
        Syscall.RT_SIGACTION.call(Signals.CHLD, action.address, 0, Long.BYTES);
      }
    }
  }

  /** Has a signal take its default effect on the JVM before this returns, whatever handles it. */
  static void raiseUnhandled(int signal) {
    try (Scratch action = defaultAction()) {
      long before = action.address + SIGACTION_SIZE;
      Syscall.RT_SIGACTION.call(signal, action.address, before, Long.BYTES);
      try {
        Syscall.TGKILL.call(Syscall.GETPID.call(0), Syscall.GETTID.call(0), signal);
      } finally {
        Syscall.RT_SIGACTION.call(signal, before, 0, Long.BYTES);
      }
    }
  }

  private static long handlerOf(int signal) {
    try (Scratch action = defaultAction()) {
      Syscall.RT_SIGACTION.call(signal, 0, action.address, Long.BYTES);
      return action.bytes.getLong(0);
    }
  }

  private static Scratch defaultAction() {
    Scratch action = Scratch.take(2 * SIGACTION_SIZE);
    action.bytes.put(new byte[SIGACTION_SIZE]);
    return action;
  }
}
