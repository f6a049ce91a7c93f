package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import java.time.Duration;

/**
 * One supervised process, from its launch to its exit. The public methods are thread-safe.
 *
 * <p>The slot's thread calls the protected ones, in the order in which they stand. It calls one
 * again if it ran out of heap or threads, so each must be safe to repeat.
 */
public abstract class Member {
  private final int number;
  private final int restarts;
  private final long startedAt = System.nanoTime();

  // Each is set once and never cleared.
  volatile boolean ready;
  volatile boolean leaving;
  volatile boolean vacating;
  volatile boolean excused;
  volatile boolean proven;

  /** Takes the two numbers that {@link Launcher#launch} was given. */
  protected Member(int number, int restarts) {
    this.number = number;
    this.restarts = restarts;
  }

  /**
   * Returns once it can do its work.
   *
   * @throws ExecException if it died or took too long, or the thread was interrupted
   */
  protected abstract void awaitReady();

  /** Returns once it is dead, or so near to that or so unfit that it only needs stopping. */
  protected abstract void awaitEnd() throws InterruptedException;

  /** Asks it to finish its work and exit, and waits at most this long for that. */
  protected abstract void drain(long nanos) throws InterruptedException;

  /** Stops whatever is left of it and of what it started, and returns once all of that is dead. */
  protected abstract void stop();

  /** Says how it ended, for one that has been stopped and whose end nobody had asked for. */
  protected abstract ExecException causeOfDeath();

  /** Hears, once it is dead, that no member will follow it. */
  protected void wasLastOfItsSlot() {}

  /** The id of its process. */
  public abstract long pid();

  /** Whether it is still running, as far as is known. */
  public abstract boolean alive();

  /** The number of its slot, from 1. Its successor has the same. */
  public final int number() {
    return number;
  }

  /** How many members of this slot have died unasked before this one. */
  public final int restarts() {
    return restarts;
  }

  /** The time since it was launched. */
  public final Duration uptime() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  /** Whether it has become ready, and is neither leaving nor dead. */
  public final boolean serving() {
    return ready && !leaving && alive();
  }

  /** Whether its end was asked for. */
  public final boolean leaving() {
    return leaving;
  }

  /** Says that the caller is about to end it, so that it is replaced at once and for free. */
  public final void expectExit() {
    leaving = true;
  }

  /** Says that the caller is about to end it, and that its slot is to go with it. */
  public final void vacateSlot() {
    vacating = true;
    leaving = true;
  }

  /** Says that its work may be to blame if it dies, so that the budget is not charged. */
  public final void excuse() {
    if (!excused) {
      excused = true;
    }
  }

  /** Says that it has done some work well, which resets its slot's back-off and budget. */
  public final void prove() {
    proven = true;
  }
}
