package dev.safeexec.internal.run.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts bytes into lines or records, however they were chunked. Bytes go in through {@link #room}
 * and {@link #filled}, or {@link #feed}. Not thread-safe.
 */
public final class Splitter {
  /** In place of a delimiter: LF, CRLF or a lone CR, with malformed text replaced. */
  public static final int LINES = -1;

  private static final int FIRST_SIZE = 2 * 1024;
  private static final int BUSY_SIZE = 256 * 1024;
  private static final int ASCII_RETRY_PERIOD = 64;

  /** A piece is longer than the limit. */
  public static final class TooLongException extends Exception {
    private static final long serialVersionUID = 1L;
  }

  private final Charset charset;
  private final boolean asciiMeansAscii;
  private final int limit;
  private @Nullable Transcoder transcoder;
  private int delimiter = LINES;

  private byte[] buffer = new byte[FIRST_SIZE];
  private int start;
  private int end;
  private boolean afterCr;
  private boolean busy;

  // The bytes that have not been searched, one char each, since String.indexOf is vectorized.
  private String view = "";
  private int viewAt;

  /** Whether the view is also the decoded text, so that a piece is a substring of it. */
  private boolean viewIsText;

  private int untilAsciiTry;

  // Where each next stands, or the end if nowhere. Stale once it is before the start.
  private int nextDelimiter = -1;
  private int nextCr = -1;

  public Splitter(Charset charset, int limit) {
    this.charset = charset;
    asciiMeansAscii = charset.equals(UTF_8);
    this.limit = limit;
  }

  /** Decodes exactly, or throws. */
  public static String decodeStrictly(byte[] bytes, int offset, int length, Charset charset)
      throws CharacterCodingException {
    String text = new String(bytes, offset, length, charset);
    return text.indexOf('\ufffd') < 0
        ? text
        : charset.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length)).toString();
  }

  /** Sets what ends a piece from here on: {@link #LINES}, or a byte from 0 to 255. */
  public void splitAt(int newDelimiter) {
    if (newDelimiter != LINES) {
      requireRawBytes();
    } else if (transcoder == null && !Transcoder.hasAsciiLineEnds(charset)) {
      transcoder = new Transcoder(charset);
      int unread = end - start;
      end = start;
      filled(unread);
    }
    delimiter = newDelimiter;
    look(start);
  }

  /** Throws if what it holds are no longer the bytes that came in. */
  public void requireRawBytes() {
    if (transcoder != null) {
      throw new IllegalStateException(
          "Output in " + charset + " cannot be read as bytes after it was read as lines.");
    }
  }

  /** Makes room, and returns the array to read into at {@link #offset}. */
  public byte[] room() {
    int unread = end - start;
    boolean crowded = unread > buffer.length / 2;
    if (crowded || (busy && buffer.length < BUSY_SIZE)) {
      long size = Math.min(Math.max(2L * buffer.length, BUSY_SIZE), (long) limit + BUSY_SIZE);
      buffer = size > buffer.length ? Arrays.copyOf(buffer, (int) size) : buffer;
    }
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, unread);
      start = 0;
      end = unread;
      look(end);
    }
    return buffer;
  }

  public int offset() {
    return end;
  }

  /** Takes in bytes that were put in the room. All earlier pieces must have been taken out. */
  public void filled(int count) {
    int from = end;
    busy |= end + count == buffer.length;
    if (transcoder == null) {
      end += count;
    } else {
      append(transcoder.toUtf8(buffer, end, count, false));
    }
    look(from);
  }

  /** Takes in as many of the bytes as there is room for, and returns how many. */
  public int feed(byte[] bytes, int offset, int length) {
    byte[] room = room();
    int count = Math.min(length, room.length - end);
    System.arraycopy(bytes, offset, room, end, count);
    filled(count);
    return count;
  }

  private void append(byte[] bytes) {
    if (bytes.length > buffer.length - end) {
      buffer = Arrays.copyOf(buffer, end + bytes.length);
    }
    System.arraycopy(bytes, 0, buffer, end, bytes.length);
    end += bytes.length;
  }

  private void look(int from) {
    // Decoding as ASCII is a plain copy where it fits. Where it does not, it is slow.
    boolean tryAscii = delimiter < 0x80 && asciiMeansAscii && --untilAsciiTry <= 0;
    view = new String(buffer, from, end - from, tryAscii ? US_ASCII : ISO_8859_1);
    viewIsText = tryAscii && view.indexOf('\ufffd') < 0;
    untilAsciiTry = tryAscii && !viewIsText ? ASCII_RETRY_PERIOD : Math.max(0, untilAsciiTry);
    viewAt = from;
    nextDelimiter = -1;
    nextCr = delimiter == LINES ? -1 : Integer.MAX_VALUE;
    skipLineFeed();
  }

  /** A line is delivered at its CR, before it is known whether an LF follows. */
  private void skipLineFeed() {
    if (afterCr && start < end) {
      afterCr = false;
      start += buffer[start] == '\n' ? 1 : 0;
    }
  }

  /** Returns the next whole piece, or null if more bytes are needed. */
  public @Nullable String next() throws TooLongException, CharacterCodingException {
    if (nextDelimiter < start) {
      nextDelimiter = find(delimiter == LINES ? '\n' : delimiter);
    }
    if (nextCr < start) {
      nextCr = find('\r');
    }
    int stop = Math.min(nextDelimiter, nextCr);
    if (stop - start > limit) {
      throw new TooLongException();
    }
    if (stop == end) {
      return null;
    }
    String piece = decode(stop);
    start = stop + 1;
    if (stop == nextCr) {
      afterCr = true;
      skipLineFeed();
    }
    return piece;
  }

  private int find(int c) {
    int index = view.indexOf(c, start - viewAt);
    return index < 0 ? end : viewAt + index;
  }

  /** Returns the unterminated piece that is left at the end of the input, once. */
  public @Nullable String last() throws CharacterCodingException {
    if (transcoder != null) {
      append(transcoder.toUtf8(buffer, end, 0, true));
    }
    String piece = start == end ? null : decode(end);
    start = end;
    look(end);
    return piece;
  }

  private String decode(int stop) throws CharacterCodingException {
    if (viewIsText && start >= viewAt) {
      return view.substring(start - viewAt, stop - viewAt);
    }
    if (delimiter != LINES) {
      return decodeStrictly(buffer, start, stop - start, charset);
    }
    return new String(buffer, start, stop - start, transcoder == null ? charset : UTF_8);
  }

  /** Returns the unread text, up to its last whole character. It needs {@link #LINES}. */
  CharBuffer peekText() {
    CharBuffer text = CharBuffer.allocate(2 * (end - start));
    decodeInto(text);
    return text.flip();
  }

  /** Takes out that many characters of {@link #peekText}. */
  void skipText(int characters) {
    start = decodeInto(CharBuffer.allocate(characters));
    look(start);
  }

  /** Returns the index of the first byte that was not decoded. */
  @CanIgnoreReturnValue
  private int decodeInto(CharBuffer text) {
    ByteBuffer bytes = ByteBuffer.wrap(buffer, start, end - start);
    (transcoder == null ? charset : UTF_8)
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .decode(bytes, text, false);
    return bytes.position();
  }

  /** Returns how many bytes were taken in and not yet out. */
  public int unread() {
    return end - start;
  }

  /** Tells whether reading bytes has to go through here. */
  public boolean holdsBytes() {
    requireRawBytes();
    return start < end || afterCr;
  }

  /** Takes out one byte, of which there must be one. */
  public int takeByte() {
    return buffer[start++] & 0xff;
  }

  /** Takes out raw bytes, and returns how many. */
  public int take(byte[] into, int offset, int length) {
    int count = Math.min(length, end - start);
    System.arraycopy(buffer, start, into, offset, count);
    start += count;
    return count;
  }
}
