package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.Shortages;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies one stage's stdout to the next one's stdin. Only the thread that writes to a pipe learns
 * that its reader has left, so a direct pipe could not tell a harmless SIGPIPE from a failure.
 */
final class StageCopier implements OutputReader {
  private final byte[] buffer = new byte[64 * 1024];
  private final Latch connected = new Latch();

  private volatile @Nullable OutputStream next;
  private volatile boolean readerLeft;

  /** Supplies the next stage's stdin, once that stage has started. */
  void connect(OutputStream stdin) {
    next = stdin;
    connected.open();
  }

  /** Tells whether the next stage stopped reading while there was more to copy. */
  boolean readerLeft() {
    return readerLeft;
  }

  @Override
  public void readAll(InputStream in) {
    connected.await();
    OutputStream out = next;
    if (out != null) {
      // The JDK needs this monitor to close the pipe, which a descendant may read after the exit.
      synchronized (out) {
        copy(in, out);
      }
    }
  }

  private void copy(InputStream in, OutputStream out) {
    while (true) {
      try {
        int count = in.read(buffer);
        readerLeft = count > 0 && !Pipes.write(out, buffer, count);
        if (count < 0 || readerLeft) {
          Pipes.close(out);
          return;
        }
      } catch (OutOfMemoryError noNativeBuffer) {
        Shortages.pause();
      } catch (IOException e) {
        // An end of input would make the part look whole. The next stage ends with the run.
        return;
      }
    }
  }

  /** Says that the next stage will never start. */
  void abandon() {
    connected.open();
  }
}
