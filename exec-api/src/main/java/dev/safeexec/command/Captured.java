package dev.safeexec.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.run.io.Splitter;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.StageOutcome;
import java.io.File;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What was kept of stdout or stderr. Part of the output is never taken for the whole: if bytes were
 * dropped or went elsewhere, or a leftover process could still add to stdout, {@link #tail} and
 * {@link #excerpt} work and the other accessors throw {@link IllegalStateException}.
 */
public final class Captured {
  /** No charset in use spends more on one character. */
  private static final int LONGEST_CHARACTER = 4;

  private final String name;
  private final Kept kept;
  private final String program;
  private final Charset charset;

  Captured(String name, Kept kept, StageOutcome stage) {
    this.name = name;
    this.kept = kept;
    program = stage.program();
    charset = stage.charset();
  }

  /**
   * Returns the exact text, with its final newline. If a stop cut the last character in two, it is
   * the text before that.
   *
   * @throws IllegalStateException if the bytes are malformed in the command's charset
   */
  public String text() {
    byte[] bytes = whole().array();
    int mayBeCut = kept.end() == Kept.End.REACHED ? 0 : LONGEST_CHARACTER - 1;
    for (int size = kept.size(); ; size--) {
      try {
        return Splitter.decodeStrictly(bytes, 0, size, charset);
      } catch (CharacterCodingException e) {
        if (kept.size() - size >= mayBeCut) {
          throw malformed(e);
        }
      }
    }
  }

  private IllegalStateException malformed(CharacterCodingException cause) {
    String windows =
        File.separatorChar == '\\'
            ? " Console programs such as cmd.exe write in the console's code page, which chcp shows: Charset.forName(\"cp850\"), for one."
            : "";
    return new IllegalStateException(
        describe()
            + " is not valid "
            + charset
            + ". Set charset(), or use bytes(), or lines(), which replaces what is malformed."
            + windows,
        cause);
  }

  /** Returns {@link #text} without white space at either end. */
  public String trimmed() {
    return text().strip();
  }

  /** Returns {@link #text} without a terminal's escape sequences, and with LF for each line end. */
  public String plain() {
    return TerminalText.plain(text());
  }

  /** Returns a copy of the bytes. */
  public byte[] bytes() {
    return whole().copy();
  }

  /** Returns the lines, split and decoded as by {@link Output#lines}. */
  public List<String> lines() {
    return split(Splitter.LINES);
  }

  /**
   * Returns the records that a byte ends, such as 0 for {@code git ls-files -z}.
   *
   * @throws IllegalStateException if one is malformed in the command's charset
   */
  public List<String> records(byte delimiter) {
    return split(delimiter & 0xff);
  }

  private List<String> split(int delimiter) {
    byte[] bytes = whole().array();
    Splitter splitter = new Splitter(charset, Integer.MAX_VALUE - (1 << 20));
    splitter.splitAt(delimiter);
    List<String> pieces = new ArrayList<>();
    try {
      for (int fed = 0; fed < kept.size(); ) {
        fed += splitter.feed(bytes, fed, kept.size() - fed);
        for (String piece = splitter.next(); piece != null; piece = splitter.next()) {
          pieces.add(piece);
        }
      }
      String last = splitter.last();
      if (last != null) {
        pieces.add(last);
      }
    } catch (Splitter.TooLongException e) {
      throw new IllegalStateException(describe() + " has a line that no string can hold.", e);
    } catch (CharacterCodingException e) {
      throw malformed(e);
    }
    return Collections.unmodifiableList(pieces);
  }

  /**
   * Returns whatever was kept, with U+FFFD for malformed bytes. That is the last {@code maxBuffer}
   * bytes of a stream that nobody read, the last 4 KiB of one that went to the caller, the end of a
   * {@link Sink#excerpt}, and the first {@code maxBuffer} bytes of a capture that overflowed.
   */
  public String tail() {
    if (!kept.dropped()) {
      return new String(kept.array(), 0, kept.size(), charset);
    }
    return kept.gapAt() == kept.size() ? beforeGap() : afterGap();
  }

  /**
   * Returns whatever was kept, with a line such as {@code [... 1234 bytes omitted ...]} where bytes
   * were dropped. It suits {@link Sink#excerpt}.
   */
  public String excerpt() {
    if (!kept.dropped() || kept.total() < 0) {
      return tail();
    }
    String head = beforeGap();
    return head
        + (head.isEmpty() || head.endsWith("\n") ? "" : "\n")
        + "[... "
        + (kept.total() - kept.size())
        + " bytes omitted ...]\n"
        + afterGap();
  }

  /** Leaves out a character that the gap cut in two. */
  private String beforeGap() {
    String text = new String(kept.array(), 0, kept.gapAt(), charset);
    return text.endsWith("\ufffd") ? text.substring(0, text.length() - 1) : text;
  }

  /** The same at the other edge. */
  private String afterGap() {
    byte[] bytes = kept.array();
    int start = kept.gapAt();
    int latest = Math.min(start + LONGEST_CHARACTER - 1, kept.size());
    while (charset.equals(UTF_8) && start < latest && (bytes[start] & 0xc0) == 0x80) {
      start++;
    }
    return new String(bytes, start, kept.size() - start, charset);
  }

  /**
   * Tells whether this is the whole stream. It is not if bytes were dropped or went elsewhere, or
   * if a process that the child left running still held the pipe.
   */
  public boolean complete() {
    return (kept.end() == Kept.End.REACHED || kept.end() == Kept.End.STOPPED) && !kept.dropped();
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
              + " were kept. Use tail() or excerpt(), or capture it with a larger maxBuffer.");
    }
    if (kept.end() == Kept.End.HELD_BY_LEFTOVER) {
      throw new IllegalStateException(
          program + " " + Failure.stdoutHeld(Failure.WHOLE).what() + " tail() gives it as it is.");
    }
    return kept;
  }

  private String describe() {
    return program + "'s " + name;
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
