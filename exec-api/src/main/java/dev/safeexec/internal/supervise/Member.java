package dev.safeexec.internal.supervise;

import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import java.time.Duration;

/** One supervised JVM, from its launch to its exit. It is thread-safe. */
public final class Member {
  private final int number;
  private final int restarts;
  private final ForkedJvm jvm;
  private final long startedAt = System.nanoTime();

  // Each is set once and never cleared.
  volatile boolean ready;
  volatile boolean leaving;
  volatile boolean excused;
  volatile boolean proven;

  Member(int number, int restarts, ForkedJvm jvm) {
    this.number = number;
    this.restarts = restarts;
    this.jvm = jvm;
  }

  /** The number of its slot, from 1. Its successor has the same. */
  public int number() {
    return number;
  }

  /** How many JVMs of this slot have died unasked before this one. */
  public int restarts() {
    return restarts;
  }

  /** The process and its link. */
  public ForkedJvm jvm() {
    return jvm;
  }

  /** The time since it connected. */
  public Duration uptime() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  /** Whether it has become ready, and is neither leaving nor gone. */
  public boolean serving() {
    return ready && !leaving && !jvm.link().gone();
  }

  /** Whether its end was asked for. */
  public boolean leaving() {
    return leaving;
  }

  /** Says that the caller is about to end it, so that it is replaced at once and for free. */
  public void expectExit() {
    leaving = true;
  }

  /** Says that its work may be to blame if it dies, so that the budget is not charged. */
  public void excuse() {
    excused = true;
  }

  /** Says that it has done some work well, which resets its slot's back-off and budget. */
  public void prove() {
    proven = true;
  }
}
