package dev.safeexec.benchmarks.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.benchmarks.libraries.Job.Input;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * {@link ProcessBuilder} in plain single-threaded code: write stdin, read stdout, wait. It is the
 * fastest way to use the JDK, since it starts no threads, and it is how most code uses it.
 */
final class PlainJdk implements Library {
  @Override
  public Outcome run(Job job, Tally tally) throws Exception {
    List<Process> stages = launch(job, tally);
    Process last = stages.get(stages.size() - 1);
    if (!(job.input() instanceof Input.FromFile || job.input() instanceof Input.Inherited)) {
      feed(job, stages.get(0));
    }
    Duration timeout = job.timeout();
    if (timeout != null && !last.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
      last.destroyForcibly().waitFor();
      return Outcome.timedOut();
    }
    byte[] captured = consume(job, last, tally);
    int code = 0;
    for (Process stage : stages) {
      code = stage.waitFor();
    }
    return Outcome.exited(job.output() == Job.Output.STOP_AT_FIRST_LINE ? 0 : code, captured);
  }

  @Override
  public void start(List<String> argv) throws IOException {
    Process process = new ProcessBuilder(argv).start();
    for (InputStream stream : List.of(process.getInputStream(), process.getErrorStream())) {
      new Thread(new FutureTask<>(stream::readAllBytes)).start();
    }
  }

  static void converse(OutputStream questions, Iterator<String> answers, Tally tally)
      throws IOException {
    byte[] question = "ping\n".getBytes(UTF_8);
    for (int i = 0; i < Job.TURNS; i++) {
      questions.write(question);
      questions.flush();
      tally.line(answers.next());
    }
    questions.close();
  }

  private static List<Process> launch(Job job, Tally tally) throws IOException {
    var builders = new ArrayList<ProcessBuilder>();
    for (List<String> argv : job.stages()) {
      builders.add(new ProcessBuilder(argv));
    }
    ProcessBuilder first = builders.get(0);
    if (!job.environment().isEmpty()) {
      first.environment().putAll(job.environment());
    }
    if (job.input() instanceof Input.FromFile file) {
      first.redirectInput(file.file().toFile());
    } else if (job.input() instanceof Input.Inherited) {
      first.redirectInput(Redirect.INHERIT);
    }
    builders
        .get(builders.size() - 1)
        .redirectOutput(
            switch (job.output()) {
              case FILE -> Redirect.to(tally.file().toFile());
              case APPEND -> Redirect.appendTo(tally.file().toFile());
              case DISCARD -> Redirect.DISCARD;
              case INHERIT -> Redirect.INHERIT;
              default -> Redirect.PIPE;
            });
    return builders.size() == 1 ? List.of(first.start()) : ProcessBuilder.startPipeline(builders);
  }

  private static void feed(Job job, Process process) throws IOException {
    try (InputStream input = job.openInput()) {
      if (input != null) {
        try (OutputStream stdin = process.getOutputStream()) {
          input.transferTo(stdin);
        }
      }
    }
  }

  private static byte[] consume(Job job, Process process, Tally tally) throws IOException {
    InputStream stdout = process.getInputStream();
    switch (job.output()) {
      case CAPTURE, CAPTURE_ALL -> {
        return stdout.readAllBytes();
      }
      case TEE -> {
        byte[] all = stdout.readAllBytes();
        tally.write(all);
        return all;
      }
      case FILE, APPEND, DISCARD, INHERIT -> {}
      case STREAM, LIVE_TRANSFER -> stdout.transferTo(tally);
      case LIVE_BYTES -> tally.drain(stdout, job.bufferSize());
      case LINES, LIVE_LINES -> {
        BufferedReader reader = process.inputReader(UTF_8);
        for (String line; (line = reader.readLine()) != null; ) {
          tally.line(line);
        }
      }
      case LIVE_RECORDS ->
          new Scanner(stdout, UTF_8).useDelimiter("\0").forEachRemaining(tally::line);
      case CONVERSATION ->
          converse(process.getOutputStream(), process.inputReader(UTF_8).lines().iterator(), tally);
      case STOP_AT_FIRST_LINE -> {
        tally.line(process.inputReader(UTF_8).readLine());
        // This only signals the descendants: waiting for one would poll every 300 ms.
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroy();
        descendants.forEach(ProcessHandle::destroy);
      }
    }
    return Outcome.NOTHING;
  }
}
