package dev.safeexec.service;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Predicate;

/**
 * Looks for the lines that say a program is ready, in one of its streams. Unlike {@code Sink.lines}
 * it cannot stop the program: it replaces what it cannot decode, and cuts a long line short.
 */
final class LineWatcher extends OutputStream {
  private static final int MAX_LINE_BYTES = 1 << 20;

  /** The tests that no line has passed yet. It is thread-safe, and shared by both streams. */
  private final List<Predicate<? super String>> unmatched;

  private final Charset charset;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  LineWatcher(List<Predicate<? super String>> unmatched, Charset charset) {
    this.unmatched = unmatched;
    this.charset = charset;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length && !unmatched.isEmpty(); i++) {
      write(bytes[i]);
    }
  }

  @Override
  public void write(int value) {
    if (value == '\n') {
      String text = line.toString(charset);
      String bare = text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
      line.reset();
      unmatched.removeIf(test -> test.test(bare));
    } else if (line.size() < MAX_LINE_BYTES) {
      line.write(value);
    }
  }
}
