package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.benchmarks.libraries.Job;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Objects;
import java.util.stream.Stream;

/** The C program that shows what the kernel alone charges for a work. */
final class Floor {
  /** The size of a pipe that carries more than this. */
  private static final int BUSY_PIPE = 256 * 1024;

  private final Inputs inputs;
  private final Path program;

  Floor(Inputs inputs) throws InterruptedException {
    this.inputs = inputs;
    program = inputs.directory().resolve("floor");
    Path source = inputs.directory().resolve("floor.c");
    try (InputStream text = Objects.requireNonNull(Floor.class.getResourceAsStream("floor.c"))) {
      Files.write(source, text.readAllBytes());
      new ProcessBuilder("cc", "-O2", "-pthread", "-o", program.toString(), source.toString())
          .inheritIO()
          .start()
          .waitFor();
    } catch (IOException e) {
      System.err.println("The column for C stays empty: " + e.getMessage());
    }
  }

  /** Returns the nanoseconds that one operation takes, or NaN if the program cannot do it. */
  double time(Work work, long sliceNanos) throws IOException {
    Work.Plan plan = work.plan().plan(inputs);
    Job job = plan.job();
    boolean reads =
        switch (job.output()) {
          case CAPTURE,
              CAPTURE_ALL,
              STREAM,
              LINES,
              LIVE_BYTES,
              LIVE_TRANSFER,
              LIVE_LINES,
              LIVE_RECORDS ->
              true;
          default -> false;
        };
    if (!reads
        || !Files.exists(program)
        || job.stages().size() > 1
        || job.timeout() != null
        || !job.environment().isEmpty()
        || !(job.input() instanceof Job.Input.None)) {
      return Double.NaN;
    }
    var argv = new ArrayList<String>();
    Stream.of(
            program,
            sliceNanos,
            work.runs(),
            work.threads(),
            work.descriptors(),
            job.bufferSize(),
            plan.expected() > BUSY_PIPE ? BUSY_PIPE : 0)
        .forEach(word -> argv.add(word.toString()));
    argv.addAll(job.argv());
    Process process =
        new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String answer = process.inputReader(UTF_8).readLine();
    process.onExit().join();
    return answer == null ? Double.NaN : Double.parseDouble(answer);
  }
}
