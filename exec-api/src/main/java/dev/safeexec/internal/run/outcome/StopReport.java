package dev.safeexec.internal.run.outcome;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is to be said of a stop.
 *
 * @param survivors processes that SIGKILL did not end
 * @param blindSpot why there may be others, or null if there are none
 * @param requestIgnored whether a child that was asked in its own way outlasted the grace
 */
public record StopReport(List<Long> survivors, @Nullable String blindSpot, boolean requestIgnored) {
  /** There was no stop, or nothing went wrong in it. */
  public static final StopReport CLEAN = new StopReport(List.of(), null, false);
}
