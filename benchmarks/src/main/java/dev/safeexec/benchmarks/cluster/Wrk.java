package dev.safeexec.benchmarks.cluster;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Load from {@code wrk}, which never retries: a failed connect, write or read is one loss. */
final class Wrk implements AutoCloseable {
  static final int CONNECTIONS = 16;

  private static final Duration LONGEST = Duration.ofMinutes(20);
  private static final Pattern FAILURES =
      Pattern.compile("(?:connect|read|write|timeout|responses:) (\\d+)");

  record Outcome(long answered, long lost, double perSecond) {
    static Outcome of(Result result) {
      String report = result.stdout().text();
      return new Outcome(
          Long.parseLong(find("(\\d+) requests in", report)),
          FAILURES.matcher(report).results().mapToLong(m -> Long.parseLong(m.group(1))).sum(),
          Double.parseDouble(find("Requests/sec: +([\\d.]+)", report)));
    }

    private static String find(String regex, String report) {
      MatchResult match =
          Pattern.compile(regex).matcher(report).results().findFirst().orElseThrow();
      return match.group(1);
    }
  }

  private final Child child;

  /** Starts a load that lasts until {@link #finish}. */
  Wrk(int port, boolean keepAlive) {
    child = command(port, keepAlive, LONGEST).spawn();
  }

  static Outcome run(int port, boolean keepAlive, Duration time) {
    return Outcome.of(command(port, keepAlive, time).run());
  }

  private static Command command(int port, boolean keepAlive, Duration time) {
    return Command.of("wrk", "-t1", "-c" + CONNECTIONS, "--timeout", "10s", "-d" + time.toSeconds())
        .args("-H", keepAlive ? "Connection: keep-alive" : "Connection: close")
        .args("http://" + Ports.LOOPBACK.getHostAddress() + ":" + port + "/");
  }

  Outcome finish() {
    child.signal(Signal.INT);
    return Outcome.of(child.waitFor());
  }

  @Override
  public void close() {
    child.close();
  }
}
