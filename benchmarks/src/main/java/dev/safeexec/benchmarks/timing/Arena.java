package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.Closeable;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A warm JVM for each contestant, of which one at a time is asked to work. */
final class Arena implements Closeable {
  static final long SLICE_NANOS = 20_000_000;
  private static final long WARM_UP_NANOS = 1_200_000_000;

  private final List<Contestant> contestants;
  private final Map<Contestant, Remote> remotes = new EnumMap<>(Contestant.class);
  private final @Nullable Floor floor;
  private final Inputs inputs;

  Arena(List<Contestant> contestants, Options options) throws Exception {
    this.contestants = contestants;
    inputs = new Inputs(options.scratch());
    for (Contestant contestant : contestants) {
      if (contestant != Contestant.C) {
        remotes.put(contestant, new Remote(contestant, options));
      }
    }
    floor = contestants.contains(Contestant.C) ? new Floor(inputs) : null;
    ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      cores.invokeAll(
          remotes.values().stream()
              .<Callable<Double>>map(remote -> () -> remote.time(Works.echo("echo"), WARM_UP_NANOS))
              .toList());
    } finally {
      cores.shutdown();
    }
  }

  Remote remote(Contestant contestant) {
    return Objects.requireNonNull(remotes.get(contestant), contestant.id());
  }

  /** Times each work on each contestant, all interleaved, and returns the nanoseconds by work. */
  List<Times> race(List<Work> works, double seconds) throws Exception {
    record Cell(String work, Contestant contestant) {}
    var samplers = new LinkedHashMap<Cell, Callable<Double>>();
    for (Work work : works) {
      // Makes the work's files before any clock runs.
      var _ = work.plan().plan(inputs);
      for (Contestant contestant : contestants) {
        samplers.put(new Cell(work.id(), contestant), () -> time(contestant, work));
      }
    }
    var byWork = new LinkedHashMap<String, Map<Contestant, Double>>();
    Interleaving.medians(samplers, seconds)
        .forEach((cell, nanos) ->
            byWork
                .computeIfAbsent(cell.work(), id -> new LinkedHashMap<>())
                .put(cell.contestant(), nanos));
    return byWork.values().stream().map(Times::new).toList();
  }

  private double time(Contestant contestant, Work work) throws IOException {
    return floor != null && contestant == Contestant.C
        ? floor.time(work, SLICE_NANOS)
        : remote(contestant).time(work, SLICE_NANOS);
  }

  @Override
  public void close() throws IOException {
    for (Remote remote : remotes.values()) {
      remote.close();
    }
  }
}
