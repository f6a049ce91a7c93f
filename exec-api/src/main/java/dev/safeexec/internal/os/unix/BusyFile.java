package dev.safeexec.internal.os.unix;

import java.util.concurrent.locks.LockSupport;

/**
 * Paces retries after {@code ETXTBSY}. A launch on another thread briefly holds copies of every
 * descriptor, so a program that was just written and closed can still look open. Nothing has run at
 * that point, which makes a retry safe.
 */
public final class BusyFile {
  private static final int RETRIES = 9;

  private BusyFile() {}

  /** Pauses and returns true if the attempt, counted from 0, should be followed by another. */
  public static boolean retry(int errno, int attempt) {
    if (errno != Errno.ETXTBSY || attempt >= RETRIES) {
      return false;
    }
    LockSupport.parkNanos(1_000_000L << attempt);
    return true;
  }
}
