package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.libraries.Contestant;
import java.util.LinkedHashMap;
import java.util.Map;

/** The nanoseconds that each contestant took for one work; NaN where there is no figure. */
record Times(Map<Contestant, Double> nanos) {
  double of(Contestant contestant) {
    return nanos.getOrDefault(contestant, Double.NaN);
  }

  double bestPeer() {
    return nanos.keySet().stream()
        .filter(Contestant::isPeer)
        .mapToDouble(this::of)
        .reduce(Double.NaN, Times::lesser);
  }

  /** Returns each contestant's better time. */
  Times best(Times other) {
    var best = new LinkedHashMap<>(nanos);
    best.replaceAll((contestant, time) -> lesser(time, other.of(contestant)));
    return new Times(best);
  }

  private static double lesser(double a, double b) {
    return Double.isNaN(a) || b < a ? b : a;
  }
}
