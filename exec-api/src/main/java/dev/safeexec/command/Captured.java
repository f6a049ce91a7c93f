package dev.safeexec.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.run.Kept;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Splitter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What was kept of stdout or stderr. If any bytes were dropped or went elsewhere, {@link #tail}
 * still works and the other accessors throw {@link IllegalStateException}, so that part of the
 * output is never taken for the whole.
 */
public final class Captured {
  private final String name;
  private final Kept kept;
  private final Launch launch;

  Captured(String name, Kept kept, Launch launch) {
    this.name = name;
    this.kept = kept;
    this.launch = launch;
  }

  /**
   * Returns the exact text, with its final newline.
   *
   * @throws IllegalStateException if the bytes are malformed in the command's charset
   */
  public String text() {
    byte[] bytes = whole().array();
    try {
      return Splitter.decodeStrictly(bytes, 0, kept.size(), launch.charset);
    } catch (CharacterCodingException e) {
      throw new IllegalStateException(
          describe()
              + " is not valid "
              + launch.charset
              + ". Set charset(), or use bytes(), or lines(), which replaces what is malformed.",
          e);
    }
  }

  /** Returns {@link #text} without white space at either end. */
  public String trimmed() {
    return text().strip();
  }

  /** Returns a copy of the bytes. */
  public byte[] bytes() {
    return whole().copy();
  }

  /** Returns the lines, split and decoded as by {@link Output#lines}. */
  public List<String> lines() {
    byte[] bytes = whole().array();
    Splitter splitter = new Splitter(launch.charset, Integer.MAX_VALUE - (1 << 20));
    splitter.splitAt(Splitter.LINES);
    List<String> lines = new ArrayList<>();
    try {
      for (int fed = 0; fed < kept.size(); ) {
        fed += splitter.feed(bytes, fed, kept.size() - fed);
        for (String line = splitter.next(); line != null; line = splitter.next()) {
          lines.add(line);
        }
      }
      String last = splitter.last();
      if (last != null) {
        lines.add(last);
      }
    } catch (Splitter.TooLongException | CharacterCodingException e) {
      throw new IllegalStateException(describe() + " has a line that no string can hold.", e);
    }
    return Collections.unmodifiableList(lines);
  }

  /**
   * Returns whatever was kept, with U+FFFD for malformed bytes. That is the last {@code maxBuffer}
   * bytes of a stream that nobody read, the last 4 KiB of one that went to the caller, and the
   * first {@code maxBuffer} bytes of a capture that overflowed.
   */
  public String tail() {
    byte[] bytes = kept.array();
    int start = 0;
    // The cut may have fallen inside a character.
    while (kept.dropped()
        && launch.charset.equals(UTF_8)
        && start < Math.min(3, kept.size())
        && (bytes[start] & 0xc0) == 0x80) {
      start++;
    }
    return new String(bytes, start, kept.size() - start, launch.charset);
  }

  /**
   * Tells whether this is the whole stream. It is not if bytes were dropped or went elsewhere, or
   * if a process that the child left running still held the pipe.
   */
  public boolean complete() {
    return kept.ended() && !kept.dropped();
  }

  private Kept whole() {
    if (kept.total() < 0) {
      throw new IllegalStateException(
          describe()
              + " was sent elsewhere, not captured. To have both, use Sink.tee with Sink.capture().");
    }
    if (kept.dropped()) {
      throw new IllegalStateException(
          "Only "
              + kept.size()
              + " of the "
              + kept.total()
              + " bytes of "
              + describe()
              + " were kept. Use tail(), or capture it with a larger maxBuffer.");
    }
    return kept;
  }

  private String describe() {
    return launch.program() + "'s " + name;
  }

  /** Gives the size, not the content. */
  @Override
  public String toString() {
    return "Captured["
        + name
        + ", "
        + kept.size()
        + " bytes"
        + (complete() ? "]" : ", incomplete]");
  }
}
