package dev.safeexec.benchmarks.cluster;

import static dev.safeexec.benchmarks.Markdown.figure;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.cluster.Cluster;
import dev.safeexec.command.Command;
import dev.safeexec.internal.net.ListeningSocket;
import dev.safeexec.internal.net.Relay;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Prints a cluster's throughput, and what reloads and kills lose. Run it from the repository's root
 * on Linux, with {@code wrk}, {@code node} and {@code npm} on the PATH. Arguments choose among the
 * tables {@code throughput}, {@code kill} and {@code reload}; {@code keep-alive} and {@code close};
 * and the services {@code inherited}, {@code relayed}, {@code single} and {@code pm2}.
 */
public final class ClusterTable {
  private static final int RELOADS = 20;
  private static final int ROUNDS = 7;
  private static final Duration WARM_UP = Duration.ofSeconds(6);
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final long SETTLE_MILLIS = 1_500;

  private interface Trial {
    void run(String name, Service service) throws Exception;
  }

  private final List<String> words;

  private ClusterTable(List<String> words) {
    this.words = words;
  }

  /** Measures and prints. */
  public static void main(String[] args) throws Exception {
    ClusterTable table = new ClusterTable(List.of(args));
    for (String name : table.chosen(List.of("throughput", "kill", "reload"))) {
      switch (name) {
        case "throughput" -> table.throughput();
        case "kill" -> {
          Markdown.heading(
              "kill -9 of one of four workers, " + Wrk.CONNECTIONS + " connections",
              List.of("Service", "Lost", "Replaced, ms", "Frozen first: lost", "It had accepted"));
          table.eachService(4, List.of(), table::kill);
        }
        default -> {
          Markdown.heading(
              RELOADS + " reloads of two workers, under both kinds of client at once",
              List.of("Service", "Answered", "Lost", "Seconds a reload"));
          table.eachService(2, List.of("-XX:TieredStopAtLevel=1"), ClusterTable::reload);
        }
      }
    }
  }

  private List<String> chosen(List<String> choices) {
    List<String> named = choices.stream().filter(words::contains).toList();
    return named.isEmpty() ? choices : named;
  }

  private List<String> clients() {
    return chosen(List.of("keep-alive", "close"));
  }

  private void eachService(int workers, List<String> jvmOptions, Trial trial) throws Exception {
    for (String name : chosen(List.of("inherited", "relayed", "single", "pm2"))) {
      Cluster.Builder<?, ?> cluster = Service.cluster().workers(workers).jvmOptions(jvmOptions);
      try (Service service =
          switch (name) {
            case "inherited" -> new Service.Clustered(cluster.start());
            case "relayed" -> new Service.Clustered(cluster.relay().start());
            case "single" -> new Service.Single(jvmOptions);
            default -> new Service.Pm2(workers);
          }) {
        Ports.awaitPid(service.port(), pid -> true);
        trial.run(name, service);
      }
    }
  }

  private static void reload(String name, Service service) throws Exception {
    try (Wrk keeping = new Wrk(service.port(), true);
        Wrk closing = new Wrk(service.port(), false)) {
      Thread.sleep(SETTLE_MILLIS);
      long start = System.nanoTime();
      for (int i = 0; i < RELOADS; i++) {
        service.reload();
      }
      String seconds = figure((System.nanoTime() - start) / 1e9 / RELOADS);
      Thread.sleep(SETTLE_MILLIS);
      for (Wrk load : List.of(keeping, closing)) {
        Wrk.Outcome outcome = load.finish();
        String title = name + (load == keeping ? ", keep-alive" : ", close");
        Markdown.row(List.of(title, count(outcome.answered()), count(outcome.lost()), seconds));
      }
    }
  }

  private record Kill(long lost, double replacedMillis, long accepted) {}

  private void kill(String name, Service service) throws Exception {
    for (String client : clients()) {
      Kill plain = killOnce(service, client.equals("keep-alive"), false);
      Kill frozen = killOnce(service, client.equals("keep-alive"), true);
      Markdown.row(
          List.of(
              name + ", " + client,
              count(plain.lost()),
              figure(plain.replacedMillis()),
              count(frozen.lost()),
              count(frozen.accepted())));
    }
  }

  /** Only in a frozen process can the connections that it has accepted be counted. */
  private static Kill killOnce(Service service, boolean keepAlive, boolean freeze)
      throws Exception {
    Thread.sleep(SETTLE_MILLIS);
    List<Long> old = service.pids();
    long victim = Ports.awaitPid(service.port(), pid -> true);
    Thread.sleep(SETTLE_MILLIS / 10);
    long idle = sockets(victim);
    try (Wrk load = new Wrk(service.port(), keepAlive)) {
      Thread.sleep(SETTLE_MILLIS);
      if (freeze) {
        Command.of("kill", "-STOP", Long.toString(victim)).run();
        Thread.sleep(SETTLE_MILLIS / 10);
      }
      long accepted = sockets(victim) - idle;
      long start = System.nanoTime();
      ProcessHandle.of(victim).orElseThrow().destroyForcibly();
      service.killed();
      Ports.awaitPid(service.port(), pid -> !old.contains(pid));
      double millis = (System.nanoTime() - start) / 1e6;
      return new Kill(load.finish().lost(), millis, accepted);
    }
  }

  private static long sockets(long pid) throws IOException {
    try (var descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.filter(ClusterTable::isSocket).count();
    }
  }

  private static boolean isSocket(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
    } catch (IOException closedSinceListed) {
      return false;
    }
  }

  /** The very same JVMs serve all three ways, in turns, so that their warm-up cannot differ. */
  private void throughput() throws Exception {
    Markdown.heading(
        "Requests a second from two Jetty workers",
        List.of(
            "Client", "Direct (SO_REUSEPORT)", "Inherited", "Of direct", "Relayed", "Of direct"));
    int direct = Ports.free();
    ListeningSocket front = ListeningSocket.open(Ports.ANY, false);
    Relay relay = new Relay(front.channel());
    try (Cluster cluster =
        Service.cluster()
            .workers(2)
            .args(Integer.toString(direct))
            .onMessage((worker, port) -> relay.add(new InetSocketAddress(Ports.LOOPBACK, port)))
            .start()) {
      int[] ports = {direct, cluster.address().getPort(), front.address().getPort()};
      for (String client : clients()) {
        double[] rates = medianRates(ports, client.equals("keep-alive"));
        Markdown.row(
            List.of(
                client,
                figure(rates[0]),
                figure(rates[1]),
                percent(rates[1] / rates[0]),
                figure(rates[2]),
                percent(rates[2] / rates[0])));
      }
    } finally {
      relay.close();
      front.channel().close();
    }
  }

  private static double[] medianRates(int[] ports, boolean keepAlive) {
    Arrays.stream(ports).forEach(port -> Wrk.run(port, keepAlive, WARM_UP));
    double[][] rates = new double[ports.length][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int way = 0; way < ports.length; way++) {
        Wrk.Outcome outcome = Wrk.run(ports[way], keepAlive, ROUND);
        if (outcome.lost() > 0) {
          throw new IllegalStateException(outcome.lost() + " requests failed.");
        }
        rates[way][round] = outcome.perSecond();
      }
    }
    return Arrays.stream(rates)
        .mapToDouble(all -> Arrays.stream(all).sorted().toArray()[ROUNDS / 2])
        .toArray();
  }

  private static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  private static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
