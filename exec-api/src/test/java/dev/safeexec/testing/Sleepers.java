package dev.safeexec.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds one test's processes even once they are orphans: each has {@link #seconds} on its command
 * line, usually as the argument of {@code sleep}.
 */
public final class Sleepers {
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final String seconds =
      String.format(
          Locale.ROOT, "120.%08d%06d", ProcessHandle.current().pid(), SERIAL.incrementAndGet());

  /** Returns about two minutes, in digits that no other test uses. */
  public String seconds() {
    return seconds;
  }

  /** Returns the live processes that have {@link #seconds} on their command line. */
  public List<Long> alive() {
    return Processes.mentioning(seconds);
  }

  /** Waits until this many of them are {@code sleep} itself. */
  public void awaitAsleep(int count) {
    Await.until(count + " sleeping processes", () -> asleep() >= count);
  }

  /** Counts those that are {@code sleep} itself. */
  public long asleep() {
    return alive().stream()
        .filter(pid -> Processes.commandLine(pid).matches("(\\S*/)?sleep .*"))
        .count();
  }

  /** Fails unless all are dead already. */
  public void assertGone() {
    assertThat(survivors()).as("survivors").isEmpty();
  }

  /** Waits until all are dead. */
  public void awaitGone() {
    Await.empty("survivors", Duration.ofSeconds(10), this::survivors);
  }

  /** Ends those that the test meant to survive. */
  public void kill() {
    Await.empty(
        "unkillable",
        Await.PATIENCE,
        () -> {
          List<Long> alive = alive();
          alive.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
          return alive;
        });
  }

  private List<String> survivors() {
    return alive().stream().map(Processes::describe).toList();
  }
}
