package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.libraries.Job;
import dev.safeexec.benchmarks.libraries.Job.Input;
import dev.safeexec.benchmarks.libraries.Job.Output;
import dev.safeexec.benchmarks.timing.Inputs.Text;
import dev.safeexec.benchmarks.timing.Work.Plan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The catalogue of works. A worker JVM finds one again by its id. */
final class Works {
  static final int MB = 1_000_000;
  private static final Job ECHO = Job.of("echo", "hi");

  /** The forms in which stdin can be given. */
  enum Feed {
    TEXT,
    BYTES,
    FILE,
    STREAM,
    PIPE
  }

  private Works() {}

  static Work named(String id) {
    Stream<Work> rows =
        Stream.of(SpeedTable.values())
            .flatMap(table -> table.rows().stream())
            .flatMap(row -> row.variants().stream());
    return Stream.of(rows, GrowthTable.works(), VirtualTable.works())
        .flatMap(works -> works)
        .filter(work -> work.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No work is called " + id));
  }

  static Work echo(String id) {
    return echo(id, job -> job);
  }

  static Work echo(String id, UnaryOperator<Job> change) {
    return Work.of(id, inputs -> new Plan(change.apply(ECHO), 3));
  }

  static Work absolutePath() {
    return Work.of("absolute", inputs -> new Plan(Job.of("/bin/echo", "hi"), 3));
  }

  static Work variables(int count) {
    return echo(
        "env-" + count,
        job ->
            job.adding(
                IntStream.range(0, count)
                    .boxed()
                    .collect(Collectors.toMap(i -> "VARIABLE_" + i, i -> "v".repeat(40) + i))));
  }

  static Work arguments(int count) {
    return Work.of(
        "args-" + count,
        inputs -> {
          var files = IntStream.range(0, count).mapToObj(i -> "src/main/File" + i + ".java");
          return new Plan(Job.of(Stream.concat(Stream.of("true"), files).toList()), 0);
        });
  }

  static Work expiring(Duration timeout) {
    return Work.of(
        "timeout-fires", inputs -> new Plan(Job.of("sleep", "5").within(timeout), Plan.TIMEOUT));
  }

  static Work stopping(int descendants) {
    return Work.of(
        "stop-" + descendants,
        inputs -> {
          Path tree =
              inputs.script(
                  "tree-" + descendants,
                  "sleep 5 & ".repeat(descendants)
                      + "echo up; "
                      + (descendants == 0 ? "exec sleep 5" : "wait"));
          return new Plan(Job.of(tree.toString()).to(Output.STOP_AT_FIRST_LINE), 3);
        });
  }

  static Work conversation() {
    return Work.of(
        "conversation", inputs -> new Plan(Job.of("cat").to(Output.CONVERSATION), 5 * Job.TURNS));
  }

  static Work noisyStderr(long size) {
    return Work.of(
            "stderr-" + label(size),
            inputs -> {
              Path noisy = inputs.script("noisy", "exec cat \"$1\" >&2");
              return new Plan(
                  Job.of(noisy.toString(), inputs.file(Text.ASCII, size).toString()), 0);
            })
        .moving(size);
  }

  /** Counts the input with {@code wc -c}, which reads a pipe as fast as anything can. */
  static Work input(Feed feed, int size) {
    Work.Planner plan =
        inputs -> {
          Path file = inputs.file(Text.ASCII, size);
          Input input =
              switch (feed) {
                case TEXT -> new Input.Text(Files.readString(file));
                case FILE -> new Input.FromFile(file);
                case BYTES -> bytes(file, Input.Form.ARRAY);
                case STREAM -> bytes(file, Input.Form.STREAM);
                case PIPE -> bytes(file, Input.Form.WRITES);
              };
          return new Plan(Job.of("wc", "-c").from(input), (size + "\n").length());
        };
    return sized(Work.of("from-" + id(feed) + "-" + label(size), plan), size);
  }

  static Work output(Output output, long size) {
    return output(output, output == Output.LIVE_RECORDS ? Text.RECORDS : Text.ASCII, size, 65_536);
  }

  /** Copies a cached file with {@code cat}. */
  static Work output(Output output, Text text, long size, int bufferSize) {
    Work.Planner plan =
        inputs -> {
          Job cat =
              Job.of("cat", inputs.file(text, size).toString()).to(output).reading(bufferSize);
          return new Plan(
              cat,
              switch (output) {
                case DISCARD, INHERIT -> 0;
                case TEE -> 2 * size;
                case LINES, LIVE_LINES, LIVE_RECORDS -> Inputs.characters(text, size);
                default -> size;
              });
        };
    String id =
        id(output)
            + (text == Text.CYRILLIC ? "-cyrillic-" : "-")
            + label(size)
            + (bufferSize == 65_536 ? "" : "-by-" + bufferSize);
    return sized(Work.of(id, plan), size);
  }

  static Work pipeline(int stages, long size) {
    var argvs = new ArrayList<>(List.of(List.of("head", "-c", Long.toString(size), "/dev/zero")));
    argvs.addAll(Collections.nCopies(stages - 2, List.of("cat")));
    argvs.add(List.of("wc", "-c"));
    Plan plan = new Plan(Job.pipeline(argvs), (size + "\n").length());
    return sized(Work.of("pipeline-" + stages + "-" + label(size), inputs -> plan), size);
  }

  static String label(long size) {
    return size < MB
        ? size / 1000 + "KB"
        : size < 1000 * MB ? size / MB + "MB" : size / MB / 1000 + "GB";
  }

  private static Input bytes(Path file, Input.Form form) throws IOException {
    return new Input.Bytes(ByteBuffer.wrap(Files.readAllBytes(file)), form);
  }

  private static Work sized(Work work, long size) {
    return size >= MB ? work.moving(size) : work;
  }

  private static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
