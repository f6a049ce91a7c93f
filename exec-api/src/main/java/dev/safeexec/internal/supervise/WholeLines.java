package dev.safeexec.internal.supervise;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Passes one member's output to a stream that others share, in whole lines, so that members do not
 * mix within a line. Bytes are not decoded, and so arrive as they were written.
 */
final class WholeLines extends OutputStream {
  /** A longer line is broken, which costs less than unbounded memory or a stopped member. */
  static final int MAX_LINE_BYTES = 8 << 20;

  private final byte[] prefix;
  private final OutputStream target;

  /** The start of a line that has not ended yet. */
  @GuardedBy("this")
  private ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

  /** Takes what to put before each line, which may be nothing. */
  WholeLines(String prefix, OutputStream target) {
    this.prefix = prefix.getBytes(US_ASCII);
    this.target = target;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    int end = offset + length;
    int rest = end;
    while (rest > offset && bytes[rest - 1] != '\n') {
      rest--;
    }
    // A sink that throws stops its member, which must not happen for a passing lack of heap.
    for (boolean passed = rest == offset; ; Shortages.pause()) {
      try {
        if (!passed) {
          pass(bytes, offset, rest);
          passed = true;
        }
        unfinished.write(bytes, rest, end - rest);
        break;
      } catch (OutOfMemoryError shortage) {
        if (Thread.currentThread().isInterrupted()) {
          throw shortage;
        }
      }
    }
    if (unfinished.size() >= MAX_LINE_BYTES) {
      write('\n');
    }
  }

  /** Ends a last line that has no end. The target stays open. */
  @Override
  public synchronized void close() throws IOException {
    if (unfinished.size() > 0) {
      write('\n');
    }
  }

  /** Passes on a range that ends with a line, after what was unfinished. */
  @GuardedBy("this")
  private void pass(byte[] bytes, int from, int to) throws IOException {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    whole.writeBytes(prefix);
    unfinished.writeTo(whole);
    for (int start = from, i = from; i < to; i++) {
      if (bytes[i] == '\n') {
        whole.write(bytes, start, i + 1 - start);
        whole.write(prefix, 0, i + 1 < to ? prefix.length : 0);
        start = i + 1;
      }
    }
    ByteArrayOutputStream empty = new ByteArrayOutputStream(); // A reset would keep the memory.
    synchronized (target) {
      whole.writeTo(target);
      target.flush();
    }
    unfinished = empty;
  }
}
