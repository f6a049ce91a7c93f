package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.RemoteFailure;
import dev.safeexec.internal.ipc.link.Thrown;

/** The pieces from which forks, pools and clusters word their exceptions. */
public final class Failures {
  private Failures() {}

  /** Restores the thread's interrupt flag, and returns the exception for the wait that ended. */
  public static ForkException interrupted(String awaited, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ForkException("Interrupted while waiting for " + awaited + ".", cause);
  }

  /** Turns the report of another JVM's exception into one that can be thrown here. */
  public static RemoteFailure remote(Thrown thrown) {
    Thrown cause = thrown.cause();
    return new RemoteFailure(
        thrown.className(),
        thrown.message(),
        thrown.frames(),
        cause == null ? null : remote(cause));
  }

  /** A time as people write it. */
  public static String time(long nanos) {
    long millis = Math.max(0, nanos) / 1_000_000;
    return millis >= 1000 && millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
  }
}
