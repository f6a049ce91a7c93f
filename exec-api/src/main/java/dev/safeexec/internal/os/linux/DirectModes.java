package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.tree.ProcessTable;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.SharedTerminal;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores the modes of the JVM's terminal by system call. Its owner serializes calls.
 */
final class DirectModes implements SharedTerminal.Modes {
  private static final int TIOCGPGRP = 0x540f;
  private static final int TIOCSPGRP = 0x5410;
  private static final int SIG_BLOCK = 0;
  private static final int SIG_SETMASK = 2;

  private @Nullable Termios saved;

  /** Opens the JVM's controlling terminal, or returns a negated errno. */
  static int openTerminal() {
    return Descriptors.open(
        Descriptors.AT_FDCWD, "/dev/tty", Descriptors.O_RDONLY | Descriptors.O_NONBLOCK);
  }

  @Override
  public boolean save() {
    int terminal = openTerminal();
    try {
      // In the background, the modes are those of the shell's prompt.
      boolean ours = terminal >= 0 && foreground(terminal) == Syscall.GETPGID.call(0);
      saved = ours ? Termios.of(terminal) : null;
      return terminal >= 0;
    } finally {
      Descriptors.close(terminal);
    }
  }

  @Override
  public void restore() {
    int terminal = openTerminal();
    try {
      if (saved != null && terminal >= 0) {
        int group = (int) Syscall.GETPGID.call(0);
        if (isDead(foreground(terminal))) {
          takeBack(terminal, group);
        }
        if (foreground(terminal) == group) {
          saved.applyTo(terminal);
        }
      }
    } finally {
      Descriptors.close(terminal);
    }
  }

  private static int foreground(int terminal) {
    try (Scratch group = Scratch.take(Integer.BYTES)) {
      return Syscall.IOCTL.call(terminal, TIOCGPGRP, group.address) < 0 ? 0 : group.bytes.getInt();
    }
  }

  private static boolean isDead(int group) {
    return group > 1
        && (Syscall.KILL.call(-group, 0) == -Errno.ESRCH || ProcessTable.isZombie(group));
  }

  /** A shell that was killed has not given the foreground back. */
  private static void takeBack(int terminal, int group) {
    try (Scratch scratch = Scratch.take(3 * Long.BYTES)) {
      long blocked = scratch.address;
      long before = blocked + Long.BYTES;
      scratch.bytes.putLong(1L << (Signals.TTOU - 1)).putLong(0).putInt(group);
      // Unless it is blocked, asking from the background suspends the JVM.
      Syscall.RT_SIGPROCMASK.call(SIG_BLOCK, blocked, before, Long.BYTES);
      Syscall.IOCTL.call(terminal, TIOCSPGRP, before + Long.BYTES);
      Syscall.RT_SIGPROCMASK.call(SIG_SETMASK, before, 0, Long.BYTES);
    }
  }
}
