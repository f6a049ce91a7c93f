package dev.safeexec.cluster;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Shorthand for the clusters of tests. */
final class Clusters {
  private Clusters() {}

  /** One worker that starts quickly, on any free port of loopback. */
  static <I, O> Cluster.Builder<I, O> of(Class<? extends ClusterMain<I, O>> main) {
    return on(main, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  static <I, O> Cluster.Builder<I, O> on(
      Class<? extends ClusterMain<I, O>> main, InetSocketAddress address) {
    return Cluster.of(main)
        .workers(1)
        .jvmOptions("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
        .listen(address);
  }

  static List<Long> pids(Cluster cluster) {
    return cluster.status().stream().map(WorkerStatus::pid).toList();
  }

  static void kill(long pid) {
    ProcessHandle.of(pid).orElseThrow().destroyForcibly();
  }
}
