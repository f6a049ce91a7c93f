package dev.safeexec.benchmarks.libraries;

import dev.safeexec.Exec;
import dev.safeexec.benchmarks.libraries.Job.Input;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;

/** This library, on one engine and through one of its three calls. */
final class SafeExec implements Library {
  enum Call {
    RUN,
    RUN_ASYNC,
    SPAWN
  }

  private final Call call;

  SafeExec(String engine, Call call) {
    this.call = call;
    if (engine.equals("portable")) {
      System.setProperty("safeexec.engine", engine);
    }
    if (!Exec.engine().name().equals(engine)) {
      throw new IllegalStateException("No " + engine + " engine: " + Exec.engine().reason());
    }
  }

  @Override
  public Outcome run(Job job, Tally tally) throws IOException {
    try {
      return Outcome.exited(0, consume(job, command(job), tally));
    } catch (ExitException e) {
      Result result = e.result();
      return Outcome.failed(result.signal().map(Signal::name).orElse("" + result.exitCode()), e);
    } catch (ExecTimeoutException e) {
      return Outcome.timedOut();
    }
  }

  @Override
  public void start(List<String> argv) {
    var _ = command(Job.of(argv)).runAsync();
  }

  private byte[] consume(Job job, Command command, Tally tally) throws IOException {
    switch (job.output()) {
      case CAPTURE -> {
        return finish(job, command).stdout().bytes();
      }
      case CAPTURE_ALL -> {
        return finish(job, command.maxBuffer(1 << 30)).stdout().bytes();
      }
      case TEE -> {
        Sink both = Sink.tee(Sink.capture(), Sink.stream(tally));
        return finish(job, command.maxBuffer(1 << 30).stdout(both)).stdout().bytes();
      }
      case FILE -> finish(job, command.stdout(Sink.file(tally.file())));
      case APPEND -> finish(job, command.stdout(Sink.append(tally.file())));
      case DISCARD -> finish(job, command.stdout(Sink.discard()));
      case INHERIT -> finish(job, command.stdout(Sink.inherit()));
      case STREAM -> finish(job, command.stdout(Sink.stream(tally)));
      case LINES -> finish(job, command.stdout(Sink.lines(tally::line)));
      case LIVE_BYTES -> tally.drain(command.spawn().stdout().stream(), job.bufferSize());
      case LIVE_TRANSFER -> command.spawn().stdout().transferTo(tally);
      case LIVE_LINES -> command.spawn().stdout().lines().forEach(tally::line);
      case LIVE_RECORDS -> command.spawn().stdout().records((byte) 0).forEach(tally::line);
      case STOP_AT_FIRST_LINE ->
          command.spawn().stdout().lines().findFirst().ifPresent(tally::line);
      case CONVERSATION -> {
        try (Child child = command.stdin(Source.pipe()).spawn()) {
          PlainJdk.converse(child.stdin(), child.stdout().lines().iterator(), tally);
        }
      }
    }
    return Outcome.NOTHING;
  }

  private Result finish(Job job, Command command) throws IOException {
    if (job.input() instanceof Input.Bytes bytes && bytes.form() == Input.Form.WRITES) {
      Child child = command.spawn();
      child.stdin().write(bytes.data().array());
      return child.waitFor();
    }
    try {
      return switch (call) {
        case RUN -> command.run();
        case RUN_ASYNC -> command.runAsync().join();
        case SPAWN -> command.spawn().waitFor();
      };
    } catch (CompletionException e) {
      throw e.getCause() instanceof ExecException cause ? cause : e;
    }
  }

  private static Command command(Job job) {
    Command command = Command.of(job.stages().get(0));
    if (!job.environment().isEmpty()) {
      command = command.env(job.environment());
    }
    if (!(job.input() instanceof Input.None)) {
      command = command.stdin(source(job.input()));
    }
    for (List<String> argv : job.stages().subList(1, job.stages().size())) {
      command = command.pipeTo(Command.of(argv));
    }
    Duration timeout = job.timeout();
    return timeout == null ? command : command.timeout(timeout);
  }

  private static Source source(Input input) {
    if (input instanceof Input.Text text) {
      return Source.text(text.text());
    } else if (input instanceof Input.FromFile file) {
      return Source.file(file.file());
    } else if (input instanceof Input.Bytes bytes) {
      return switch (bytes.form()) {
        case ARRAY -> Source.bytes(bytes.data().array());
        case STREAM -> Source.stream(new ByteArrayInputStream(bytes.data().array()));
        case WRITES -> Source.pipe();
      };
    }
    return Source.inherit();
  }
}
