package dev.safeexec.benchmarks.sandbox;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.timing.Interleaving;
import dev.safeexec.command.Command;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Result;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** Times confined work beside unconfined work and bubblewrap, and measures how far limits slip. */
public final class SandboxTable {
  private static final String TRUE = "/usr/bin/true";
  private static final int MIB = 1 << 20;
  private static final Limits LIMITS =
      Limits.create().memory(512 * MIB).cpuTime(Duration.ofMinutes(5)).fileSize(1 << 30);

  private static final String BUBBLEWRAP =
      "bwrap --unshare-all --die-with-parent --new-session --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --dev /dev --tmpfs /tmp ";

  private interface Work {
    void run() throws Exception;
  }

  private SandboxTable() {}

  /** Prints the chosen parts. */
  public static void print(Options options) throws Exception {
    List<String> parts =
        options.select(List.of("launch", "transcode", "pool", "overshoot"), part -> part);
    double seconds = options.seconds() / parts.size();
    for (String part : parts) {
      switch (part) {
        case "launch" -> launch(seconds);
        case "transcode" -> transcode(options.scratch(), seconds);
        case "pool" -> pool(seconds);
        default -> overshoot();
      }
    }
  }

  private static void launch(double seconds) throws Exception {
    Command plain = Command.of(TRUE);
    Map<String, Work> ways = new LinkedHashMap<>();
    ways.put("ProcessBuilder", () -> jdk(TRUE));
    ways.put("ProcessBuilder and bubblewrap", () -> jdk(BUBBLEWRAP + TRUE));
    ways.put("safe-exec", plain::run);
    ways.put("safe-exec, limits", plain.limits(LIMITS)::run);
    ways.put("safe-exec, sandbox", plain.sandbox(Sandbox.create())::run);
    ways.put("safe-exec, both", plain.sandbox(Sandbox.create()).limits(LIMITS)::run);
    compare("Running `true`", ways, 2, 10, seconds);
  }

  private static void jdk(String words) throws Exception {
    Process process = new ProcessBuilder(words.split(" ", 0)).start();
    process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(words + " failed.");
    }
  }

  private static void transcode(Path directory, double seconds) throws Exception {
    Command ffmpeg = Command.of("ffmpeg", "-v", "error", "-y").directory(directory);
    ffmpeg.args("-f", "lavfi", "-i", "testsrc2=d=2:s=640x360", "in.avi").run();
    Command plain = ffmpeg.args("-i", "in.avi", "out.mp4");
    Map<String, Work> ways = new LinkedHashMap<>();
    ways.put("Unconfined", plain::run);
    ways.put(
        "Sandbox and limits", plain.sandbox(Sandbox.create().write(directory)).limits(LIMITS)::run);
    compare("Transcoding with ffmpeg", ways, 1, 1, seconds);
  }

  /** Answers with its input. */
  public static final class Echo implements Task<Integer, Integer> {
    @Override
    public Integer run(Integer input) {
      return input;
    }
  }

  /** Takes about a millisecond. */
  public static final class Hash implements Task<Integer, Integer> {
    @Override
    public Integer run(Integer input) throws NoSuchAlgorithmException {
      return (int) MessageDigest.getInstance("MD5").digest(new byte[input])[0];
    }
  }

  private static void pool(double seconds) throws Exception {
    try (var plain = WorkerPool.of(Echo.class).with(Hash.class).workers(1).start();
        var boxed =
            WorkerPool.of(Echo.class)
                .with(Hash.class)
                .workers(1)
                .sandbox(Sandbox.create())
                .start()) {
      for (Class<? extends Task<Integer, Integer>> task : List.of(Echo.class, Hash.class)) {
        Map<String, Work> ways = new LinkedHashMap<>();
        ways.put("Unconfined", () -> plain.call(task, MIB / 2));
        ways.put("Sandbox", () -> boxed.call(task, MIB / 2));
        int calls = task == Echo.class ? 2000 : 20;
        compare("A warm pool: " + task.getSimpleName(), ways, 1, calls, seconds / 2);
      }
    }
  }

  /** Prints each way's time, and how much faster it is than each of the first few. */
  private static void compare(
      String title, Map<String, Work> ways, int peers, int runsATurn, double seconds)
      throws Exception {
    Map<String, Callable<Double>> samplers = new LinkedHashMap<>();
    ways.forEach((name, work) -> samplers.put(name, () -> medianMicros(work, runsATurn)));
    List<Map.Entry<String, Double>> times =
        List.copyOf(Interleaving.medians(samplers, seconds).entrySet());
    List<String> headings = new ArrayList<>(List.of("Way", "µs"));
    times.subList(0, peers).forEach(peer -> headings.add("vs " + peer.getKey()));
    Markdown.heading(title, headings);
    for (Map.Entry<String, Double> way : times) {
      List<String> cells = new ArrayList<>(List.of(way.getKey(), Markdown.figure(way.getValue())));
      times
          .subList(0, peers)
          .forEach(peer -> cells.add(Markdown.ratio(peer.getValue() / way.getValue())));
      Markdown.row(cells);
    }
  }

  private static double medianMicros(Work work, int runs) throws Exception {
    List<Double> micros = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      work.run();
      micros.add((System.nanoTime() - start) / 1e3);
    }
    Collections.sort(micros);
    return micros.get(runs / 2);
  }

  private static void overshoot() {
    Markdown.heading("How far a sampled limit is passed", List.of("Limit", "Median", "Most"));
    overshoot(
        "100 MiB of memory, in MiB",
        Command.of("tail", "/dev/zero").limits(Limits.create().memory(100 * MIB)),
        result -> result.usage().orElseThrow().peakMemory().orElseThrow() / (double) MIB - 100);
    overshoot(
        "200 ms of CPU time, in ms",
        Command.shell("while :; do :; done")
            .limits(Limits.create().cpuTime(Duration.ofMillis(200))),
        result -> result.usage().orElseThrow().cpuTime().toNanos() / 1e6 - 200);
    // Each line stands for a sleeper, and the shell is a process too.
    overshoot(
        "20 processes, in processes",
        Command.shell("for i in $(seq 500); do sleep 60 & echo; done; wait")
            .limits(Limits.create().processes(20)),
        result -> result.stdout().bytes().length + 1 - 20);
  }

  private static void overshoot(String name, Command greedy, ToDoubleFunction<Result> excess) {
    List<Double> seen = new ArrayList<>();
    for (int run = 0; run < 21; run++) {
      try {
        greedy.run();
        throw new IllegalStateException(name + " was not enforced.");
      } catch (ResourceLimitException e) {
        seen.add(excess.applyAsDouble(e.result()));
      }
    }
    Collections.sort(seen);
    Markdown.row(
        List.of(
            name,
            Markdown.figure(seen.get(seen.size() / 2)),
            Markdown.figure(Collections.max(seen))));
  }
}
