package dev.safeexec.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Passes a worker's output on in whole lines, each after its number, so that workers do not mix
 * within a line. Bytes are not decoded, and so arrive as they were written.
 */
final class NumberedLines extends OutputStream {
  /** A longer line is broken, which costs less than unbounded memory or a stopped worker. */
  static final int MAX_LINE_BYTES = 1 << 20;

  private final byte[] prefix;
  private final PrintStream target;

  /** Guarded by this. */
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  NumberedLines(int number, PrintStream target) {
    this.prefix = ("[" + number + "] ").getBytes(US_ASCII);
    this.target = target;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    int start = offset;
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] == '\n') {
        line.write(bytes, start, i - start);
        endLine(whole);
        start = i + 1;
      }
    }
    line.write(bytes, start, offset + length - start);
    if (line.size() >= MAX_LINE_BYTES) {
      endLine(whole);
    }
    pass(whole);
  }

  /** Passes on a last line that has no end. The target stays open. */
  @Override
  public synchronized void close() {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    if (line.size() > 0) {
      endLine(whole);
    }
    pass(whole);
  }

  private void endLine(ByteArrayOutputStream whole) {
    whole.writeBytes(prefix);
    whole.writeBytes(line.toByteArray());
    whole.write('\n');
    line.reset();
  }

  private void pass(ByteArrayOutputStream whole) {
    target.write(whole.toByteArray(), 0, whole.size());
    target.flush();
  }
}
