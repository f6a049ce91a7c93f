package dev.safeexec.benchmarks.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.nuprocess.NuAbstractProcessHandler;
import com.zaxxer.nuprocess.NuProcess;
import com.zaxxer.nuprocess.NuProcessBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** NuProcess, on its event threads or, with {@code run()}, on the caller's. */
final class Nu implements Library {
  private final boolean blocking;

  Nu(boolean blocking) {
    this.blocking = blocking;
  }

  @Override
  public Outcome run(Job job, Tally tally) throws IOException, InterruptedException {
    Duration timeout = job.timeout();
    if (blocking && timeout != null) {
      throw new UnsupportedOperationException("timeouts");
    }
    var captured = new ByteArrayOutputStream();
    try (InputStream stdin = job.openInput();
        OutputStream stdout =
            job.wantsLines() ? new LineSplitter(tally) : job.openOutput(tally, captured)) {
      var handler = new Handler(stdin, stdout);
      var builder = new NuProcessBuilder(handler, job.argv());
      builder.environment().putAll(job.environment());
      if (blocking) {
        builder.run();
        return Outcome.exited(handler.exitCode, captured.toByteArray());
      }
      NuProcess process = builder.start();
      if (process == null) {
        throw new IOException("NuProcess could not start " + job.argv().get(0));
      }
      int code = process.waitFor(timeout == null ? 0 : timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (code == Integer.MIN_VALUE && timeout != null) {
        process.destroy(true);
        process.waitFor(1, TimeUnit.SECONDS);
        return Outcome.timedOut();
      }
      return Outcome.exited(code, captured.toByteArray());
    }
  }

  @Override
  public void start(List<String> argv) {
    new NuProcessBuilder(new Handler(null, OutputStream.nullOutputStream()), argv).start();
  }

  private static final class Handler extends NuAbstractProcessHandler {
    private final @Nullable InputStream stdin;
    private final OutputStream stdout;
    private byte[] chunk = {};
    private @Nullable NuProcess process;
    private int exitCode;

    Handler(@Nullable InputStream stdin, OutputStream stdout) {
      this.stdin = stdin;
      this.stdout = stdout;
    }

    @Override
    public void onStart(NuProcess started) {
      process = started;
      if (stdin != null) {
        started.wantWrite();
      }
    }

    @Override
    public boolean onStdinReady(ByteBuffer buffer) {
      try {
        int read = Objects.requireNonNull(stdin).read(chunk(buffer), 0, buffer.remaining());
        if (read < 0) {
          Objects.requireNonNull(process).closeStdin(true);
        }
        buffer.put(chunk, 0, Math.max(read, 0)).flip();
        return read >= 0;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void onStdout(ByteBuffer buffer, boolean closed) {
      int length = buffer.remaining();
      buffer.get(chunk(buffer), 0, length);
      try {
        stdout.write(chunk, 0, length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void onExit(int code) {
      exitCode = code;
    }

    private byte[] chunk(ByteBuffer buffer) {
      if (chunk.length < buffer.remaining()) {
        chunk = new byte[buffer.remaining()];
      }
      return chunk;
    }
  }

  /** NuProcess has no notion of a line, so its users write something like this. */
  private static final class LineSplitter extends OutputStream {
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private final Tally tally;

    LineSplitter(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      int start = offset;
      for (int i = offset; i < offset + length; i++) {
        if (bytes[i] == '\n') {
          partial.write(bytes, start, i - start);
          String line = partial.toString(UTF_8);
          partial.reset();
          start = i + 1;
          tally.line(line);
        }
      }
      partial.write(bytes, start, offset + length - start);
    }
  }
}
