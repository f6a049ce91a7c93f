package dev.safeexec.service;

import dev.safeexec.command.Sink;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.run.settings.Destination;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The conditions that one launch of a program has yet to meet: lines first, then ports, then the
 * caller's checks. It is made before the launch, and only the slot's thread uses it.
 */
final class Readiness {
  private final List<Predicate<? super String>> lines;
  private final List<LoopbackPort> ports = new ArrayList<>();

  /** One for each of the ports, and then the caller's. */
  private final List<BackgroundCheck> checks = new ArrayList<>();

  private int passed;

  Readiness(ServiceSettings settings) {
    lines = new CopyOnWriteArrayList<>(settings.readyLines());
    settings.readyPorts().forEach(port -> ports.add(new LoopbackPort(port)));
    ports.forEach(port -> checks.add(new BackgroundCheck(port)));
    settings.readyChecks().forEach(check -> checks.add(new BackgroundCheck(check)));
  }

  /** Returns the sink that a stream must also go to, which gets a line after the caller's does. */
  Sink watcherAfter(Sink callers, Charset charset) {
    if (lines.isEmpty()) {
      return Sink.discard();
    }
    // A run serves its consumers of lines after its streams.
    return CommandInternals.destinations(callers).stream()
            .anyMatch(Destination.ToLines.class::isInstance)
        ? Sink.lines(line -> lines.removeIf(test -> test.test(line)))
        : Sink.stream(new LineWatcher(lines, charset));
  }

  /** Looks again, without waiting, and returns whether all are met. */
  boolean met() throws InterruptedException {
    if (!lines.isEmpty()) {
      return false;
    }
    while (passed < checks.size() && checks.get(passed).poll() == BackgroundCheck.Verdict.PASSED) {
      passed++;
    }
    return passed == checks.size();
  }

  /** Says which one is not met. */
  String problem() {
    if (!lines.isEmpty()) {
      return "it wrote no line that readyOnLine accepts";
    }
    if (passed < ports.size()) {
      return ports.get(passed).problem();
    }
    Throwable thrown = thrown();
    return "the check of readyWhen " + (thrown == null ? "did not pass" : "threw " + thrown);
  }

  /** What the check that has not passed threw last, if anything. */
  @Nullable Throwable thrown() {
    return passed < checks.size() ? checks.get(passed).lastThrown() : null;
  }

  void abandon() {
    checks.forEach(BackgroundCheck::abandon);
  }
}
