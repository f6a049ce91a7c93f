package dev.safeexec.internal.ipc.link;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An exception as data. The class name is only text: no class is ever loaded by it.
 *
 * @param className the exception's class
 * @param message its message, cut to 16,000 characters
 * @param frames the top 256 frames of its stack
 * @param cause the same for its cause, to a depth of 8
 */
public record ExceptionReport(
    String className,
    @Nullable String message,
    List<StackTraceElement> frames,
    @Nullable ExceptionReport cause) {
  static final int MAX_BYTES = 1 << 20;

  private static final int MAX_TEXT = 16_000;
  private static final int MAX_FRAMES = 256;
  private static final int MAX_DEPTH = 8;

  /** Leaves room for the longest texts of every cause once no more frames are written. */
  private static final int MAX_FRAME_BYTES = MAX_BYTES / 4;

  /** Describes an exception. */
  public static ExceptionReport of(Throwable thrown) {
    return of(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static ExceptionReport of(Throwable thrown, Set<Throwable> seen) {
    seen.add(thrown);
    Throwable cause = thrown.getCause();
    List<StackTraceElement> frames = List.of(thrown.getStackTrace());
    return new ExceptionReport(
        thrown.getClass().getName(),
        thrown.getMessage(),
        frames.subList(0, Math.min(frames.size(), MAX_FRAMES)),
        cause == null || seen.contains(cause) || seen.size() == MAX_DEPTH ? null : of(cause, seen));
  }

  /** The form that {@link #fromBytes} reads. */
  public byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (ExceptionReport next = this; next != null; next = next.cause) {
        write(out, next.className);
        write(out, next.message);
        for (StackTraceElement frame : next.frames) {
          if (out.size() < MAX_FRAME_BYTES) {
            out.writeBoolean(true);
            write(out, frame.getClassName());
            write(out, frame.getMethodName());
            write(out, frame.getFileName());
            out.writeInt(frame.getLineNumber());
          }
        }
        out.writeBoolean(false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Reads an exception back. Corrupt bytes give the exception that reading them caused. */
  public static ExceptionReport fromBytes(byte[] bytes) {
    try {
      return read(new DataInputStream(new ByteArrayInputStream(bytes)), 1);
    } catch (IOException e) {
      return of(new IOException("The report of the fork's exception is corrupt", e));
    }
  }

  private static ExceptionReport read(DataInputStream in, int depth) throws IOException {
    String className = String.valueOf(readText(in));
    String message = readText(in);
    List<StackTraceElement> frames = new ArrayList<>();
    while (frames.size() <= MAX_FRAMES && in.readBoolean()) {
      String type = String.valueOf(readText(in));
      String method = String.valueOf(readText(in));
      frames.add(new StackTraceElement(type, method, readText(in), in.readInt()));
    }
    boolean more = in.available() > 0 && depth < MAX_DEPTH;
    return new ExceptionReport(className, message, frames, more ? read(in, depth + 1) : null);
  }

  private static void write(DataOutputStream out, @Nullable String text) throws IOException {
    out.writeBoolean(text != null);
    if (text != null) {
      out.writeUTF(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text);
    }
  }

  private static @Nullable String readText(DataInputStream in) throws IOException {
    return in.readBoolean() ? in.readUTF() : null;
  }
}
