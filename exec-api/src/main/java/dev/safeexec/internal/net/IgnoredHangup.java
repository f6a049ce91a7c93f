package dev.safeexec.internal.net;

import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.nio.ByteBuffer;

/** Undoes {@code nohup}, for a server that takes SIGHUP as a request. Linux engine only. */
public final class IgnoredHangup {
  private static final int SIGHUP = 1;

  /** A {@code struct sigaction} of zeros means the default action. */
  private static final ByteBuffer DEFAULT_ACTION = ByteBuffer.allocateDirect(64);

  private IgnoredHangup() {}

  /** Gives SIGHUP its default action, after which the JVM lets a handler be installed. */
  public static void restore() {
    Syscall.RT_SIGACTION.call(SIGHUP, Libc.get().address(DEFAULT_ACTION), 0, Long.BYTES);
  }
}
