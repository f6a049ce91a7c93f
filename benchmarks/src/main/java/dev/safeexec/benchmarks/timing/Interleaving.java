package dev.safeexec.benchmarks.timing;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;

/**
 * Takes samples of several things in turn, so that a slow moment of the machine hits them alike.
 */
public final class Interleaving {
  private static final int LEAST_ROUNDS = 3;

  private Interleaving() {}

  /**
   * Returns each sampler's median, or NaN for one that answers NaN. Every round has a new order.
   * The first round, and the first third of the others, only warm up. A very slow sampler sits out
   * some rounds, so that it cannot use up the others' time.
   */
  public static <K> Map<K, Double> medians(Map<K, Callable<Double>> samplers, double seconds)
      throws Exception {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    var samples = new HashMap<K, List<Double>>();
    var spent = new HashMap<K, Long>();
    var order = new ArrayList<>(samplers.entrySet());
    var random = new Random(1);
    for (int round = 0;
        round <= LEAST_ROUNDS || (System.nanoTime() < end && !order.isEmpty());
        round++) {
      Collections.shuffle(order, random);
      double allowance = spent.isEmpty() ? 0 : 2 * Quantiles.median().compute(spent.values());
      for (var sampler : List.copyOf(order)) {
        if (round > LEAST_ROUNDS && spent.getOrDefault(sampler.getKey(), 0L) > allowance) {
          continue;
        }
        long start = System.nanoTime();
        double sample = sampler.getValue().call();
        spent.merge(sampler.getKey(), System.nanoTime() - start, Long::sum);
        if (Double.isNaN(sample)) {
          order.remove(sampler);
          spent.remove(sampler.getKey());
          samples.remove(sampler.getKey());
        } else if (round > 0) {
          samples.computeIfAbsent(sampler.getKey(), key -> new ArrayList<>()).add(sample);
        }
      }
    }
    var medians = new LinkedHashMap<K, Double>();
    for (K key : samplers.keySet()) {
      List<Double> all = samples.getOrDefault(key, List.of(Double.NaN));
      int warm = all.size() > LEAST_ROUNDS ? all.size() / 3 : 0;
      medians.put(key, Quantiles.median().compute(all.subList(warm, all.size())));
    }
    return medians;
  }
}
