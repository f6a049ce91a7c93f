package dev.safeexec.internal.ipc.link;

/**
 * A wait that spins briefly before it sleeps. Sleeping and waking cost about 10 µs, and a busy peer
 * answers sooner than that. Only one thread at a time may spin.
 */
public abstract class SpinWait {
  private static final int TIGHT_SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 32 : 0;
  private static final long SPIN_NANOS = 50_000;

  /**
   * A yield that lasts this long went to other work, and a sleeper would have been woken sooner.
   */
  private static final long CROWDED_NANOS = 1_000_000;

  private static final int MAX_PENALTY = 255;

  private int penalty;
  private int skips;

  /** Whether there is any reason to stop waiting. */
  protected abstract boolean due();

  /** Spins until {@link #due}, unless spinning has lately been in vain. False if not yet due. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  public final boolean spin() {
    if (skips > 0) {
      skips--;
      return false;
    }
    for (int i = 0; i < TIGHT_SPINS; i++) {
      if (due()) {
        return true;
      }
      Thread.onSpinWait();
    }
    long start = System.nanoTime();
    long spent;
    boolean due;
    do {
      // The peer may be waiting for this very core.
      Thread.yield();
      due = due();
      spent = System.nanoTime() - start;
    } while (!due && spent < SPIN_NANOS);
    if (due && spent < CROWDED_NANOS) {
      penalty /= 2;
    } else {
      skips = penalty;
      penalty = Math.min(2 * penalty + 1, MAX_PENALTY);
    }
    return due;
  }
}
