package dev.safeexec.command;

import dev.safeexec.internal.run.LiveStream;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.RunAsProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Child} that keeps the contract of {@link Process}. */
final class ChildAsProcess extends RunAsProcess {
  private final OutputStream stdin;
  private final InputStream stdout;
  private final InputStream stderr;

  /** Takes the streams that are the caller's, claimed; the others are null. */
  ChildAsProcess(Run run, @Nullable ChildInput input, @Nullable Output out, @Nullable Output err) {
    super(run);
    stdin = new Stdin(input);
    stdout = out == null ? InputStream.nullInputStream() : new Stdout(out.stream);
    stderr = err == null ? InputStream.nullInputStream() : new Stdout(err.stream);
  }

  @Override
  public OutputStream getOutputStream() {
    return stdin;
  }

  @Override
  public InputStream getInputStream() {
    return stdout;
  }

  @Override
  public InputStream getErrorStream() {
    return stderr;
  }

  private static final class Stdin extends OutputStream {
    private final @Nullable ChildInput input;

    Stdin(@Nullable ChildInput input) {
      this.input = input;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (input == null || !input.write(bytes, offset, length, false)) {
        throw new IOException(input == null ? "Stream closed" : "Broken pipe");
      }
    }

    @Override
    public void close() {
      if (input != null) {
        input.close();
      }
    }
  }

  private static final class Stdout extends InputStream {
    private final LiveStream stream;
    private volatile boolean closed;

    Stdout(LiveStream stream) {
      this.stream = stream;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, into.length);
      requireOpen();
      return length == 0 ? 0 : stream.readPlainly(into, offset, length);
    }

    @Override
    public int available() throws IOException {
      requireOpen();
      return stream.available();
    }

    private void requireOpen() throws IOException {
      if (closed) {
        throw new IOException("Stream closed");
      }
    }

    @Override
    public void close() {
      closed = true;
      stream.hangUp();
    }
  }
}
