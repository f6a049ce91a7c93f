package dev.safeexec.internal.base;

/**
 * A timer that can be set again and again. It has all that it needs from the moment it is made, so
 * setting it works even while the JVM is out of memory or threads. It is thread-safe.
 */
public interface Alarm extends AutoCloseable {
  /** Has the task run after that long, or sooner if the alarm is already set for sooner. */
  void ringWithin(long nanos);

  /** Cancels it for good. The timer thread stays until every alarm is closed. */
  @Override
  void close();
}
