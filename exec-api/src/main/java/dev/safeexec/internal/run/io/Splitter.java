package dev.safeexec.internal.run.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

  // A long with that value in each of its eight bytes, which are searched at once.
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  /** Flipping these bits takes LF and CR below 5, and of the usual text nothing else. */
  private static final int LINE_END_FLIP = 0x0e;

  /** Room after the bytes for a delimiter that ends every search, and for reading a whole long. */
  private static final int PADDING = Long.BYTES;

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
  private ByteBuffer longs = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
  private int start;
  private int end;
  private boolean afterCr;
  private boolean busy;

  /** How many of the unread bytes are known to hold no delimiter. */
  private int searched;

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
      searched = 0;
      filled(unread);
    }
    searched = delimiter == newDelimiter ? searched : 0;
    delimiter = newDelimiter;
    skipLineFeed();
  }

  /** Throws if what it holds are no longer the bytes that came in. */
  public void requireRawBytes() {
    if (transcoder != null) {
      throw new IllegalStateException(
          "Output in " + charset + " cannot be read as bytes after it was read as lines.");
    }
  }

  /** Makes room, and returns the array in which to put {@link #free} bytes at {@link #offset}. */
  public byte[] room() {
    int unread = end - start;
    boolean crowded = unread > buffer.length / 2;
    if (crowded || (busy && buffer.length < BUSY_SIZE)) {
      long size = Math.min(Math.max(2L * buffer.length, BUSY_SIZE), (long) limit + BUSY_SIZE);
      growTo((int) size);
    }
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, unread);
      start = 0;
      end = unread;
    }
    return buffer;
  }

  private void growTo(int size) {
    if (size > buffer.length) {
      buffer = Arrays.copyOf(buffer, size);
      longs = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  public int offset() {
    return end;
  }

  public int free() {
    return buffer.length - PADDING - end;
  }

  /** Takes in bytes that were put in the room. All earlier pieces must have been taken out. */
  public void filled(int count) {
    busy |= count == free();
    if (transcoder == null) {
      end += count;
    } else {
      append(transcoder.toUtf8(buffer, end, count, false));
    }
    skipLineFeed();
  }

  /** Takes in as many of the bytes as there is room for, and returns how many. */
  public int feed(byte[] bytes, int offset, int length) {
    byte[] room = room();
    int count = Math.min(length, free());
    System.arraycopy(bytes, offset, room, end, count);
    filled(count);
    return count;
  }

  private void append(byte[] bytes) {
    growTo(end + bytes.length + PADDING);
    System.arraycopy(bytes, 0, buffer, end, bytes.length);
    end += bytes.length;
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
    long flip = (delimiter == LINES ? LINE_END_FLIP : delimiter) * ONES;
    long below = delimiter == LINES ? 5 * ONES : ONES;
    byte[] bytes = buffer;
    ByteBuffer words = longs;
    bytes[end] = (byte) (delimiter == LINES ? '\n' : delimiter);
    // Bytes that were searched earlier may be anything.
    long allBits = searched == 0 ? 0 : HIGH_BITS;
    int stop = start + searched;
    while (true) {
      long eight = words.getLong(stop);
      allBits |= eight;
      long flipped = eight ^ flip;
      // The lowest high bit that is set here marks the first byte that is below the bound.
      long hits = (flipped - below) & ~flipped & HIGH_BITS;
      if (hits == 0) {
        stop += Long.BYTES;
        continue;
      }
      stop += Long.numberOfTrailingZeros(hits) / Byte.SIZE;
      if (delimiter != LINES || bytes[stop] == '\n' || bytes[stop] == '\r') {
        return take(stop, (allBits & HIGH_BITS) == 0);
      }
      stop++;
    }
  }

  @SuppressWarnings("deprecation") // That constructor is a plain copy, which is right for ASCII.
  private @Nullable String take(int stop, boolean ascii)
      throws TooLongException, CharacterCodingException {
    if (stop - start > limit) {
      throw new TooLongException();
    }
    if (stop == end) {
      searched = end - start;
      return null;
    }
    String piece =
        ascii && asciiMeansAscii ? new String(buffer, 0, start, stop - start) : decode(stop);
    start = stop + 1;
    searched = 0;
    if (buffer[stop] == '\r' && delimiter == LINES) {
      afterCr = true;
      skipLineFeed();
    }
    return piece;
  }

  /** Returns the unterminated piece that is left at the end of the input, once. */
  public @Nullable String last() throws CharacterCodingException {
    if (transcoder != null) {
      append(transcoder.toUtf8(buffer, end, 0, true));
    }
    String piece = start == end ? null : decode(end);
    start = end;
    searched = 0;
    return piece;
  }

  private String decode(int stop) throws CharacterCodingException {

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
    searched = 0;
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
    searched = 0;
    return buffer[start++] & 0xff;
  }

  /** Takes out raw bytes, and returns how many. */
  public int take(byte[] into, int offset, int length) {
    int count = Math.min(length, end - start);
    System.arraycopy(buffer, start, into, offset, count);
    start += count;
    searched = 0;
    return count;
  }
}
