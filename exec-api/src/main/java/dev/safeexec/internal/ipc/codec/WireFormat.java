package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the messages of one declared type. Immutable and thread-safe.
 *
 * @param <T> the type of the messages
 */
public final class WireFormat<T extends @Nullable Object> {
  /** How many records, collections and arrays may enclose a value. */
  public static final int MAX_DEPTH = 1_000;

  /** Raised whenever the bytes of any encoding change, so that two releases do not misread them. */
  private static final int FORMAT = 1;

  private static final long NO_ATTACHMENTS = 0;

  private final MessageApi api;
  private final Encoding encoding;
  private final String description;
  private final boolean carriesMemory;

  private WireFormat(ResolvedType type, EncodingResolver resolver) {
    api = resolver.api;
    encoding = resolver.encodingOf(type);
    description = type + resolver.description();
    carriesMemory = resolver.carriesMemory();
  }

  /**
   * Derives the encoding of a type.
   *
   * @param entry the class whose {@code UseCodec} annotation, if any, applies throughout
   * @throws IllegalArgumentException naming the field whose type a message cannot hold
   */
  public static <T extends @Nullable Object> WireFormat<T> of(
      Type type, Class<?> entry, MessageApi api) {
    return new WireFormat<>(ResolvedType.of(type), new EncodingResolver(entry, api));
  }

  /** Returns the type on one line, then a line for each record, enum, sealed type and codec. */
  public String description() {
    return description;
  }

  /** Returns a hash (FNV-1a) of the description, which the two ends of a channel must share. */
  public long fingerprint() {
    long hash = 0xCBF29CE484222325L + FORMAT;
    for (int i = 0; i < description.length(); i++) {
      hash = (hash ^ description.charAt(i)) * 0x100000001B3L;
    }
    return hash;
  }

  /** Returns whether messages may hold shared memory, and so need a {@link MemoryLink}. */
  public boolean carriesMemory() {
    return carriesMemory;
  }

  /**
   * Appends a message.
   *
   * @return its shared memory, to be delivered ahead of the bytes or dropped; null if it has none
   * @throws RuntimeException from {@link MessageApi#badMessage} if it cannot be sent; nothing was
   *     then appended or transferred
   */
  public @Nullable Attachments write(T value, Encoder out) {
    int start = out.size();
    boolean whole = false;
    Attachments attachments;
    out.beginMessage();
    try {
      if (carriesMemory) {
        out.writeLong(NO_ATTACHMENTS);
      }
      encoding.writeNullable(value, out);
      whole = true;
    } catch (CodecException e) {
      throw api.badMessage(String.valueOf(e.getMessage()), e.getCause());
    } catch (RuntimeException | StackOverflowError e) {
      throw api.badMessage("The message cannot be sent: " + e, e);
    } finally {
      attachments = out.endMessage();
      if (!whole) {
        out.truncate(start);
      }
      if (attachments != null) {
        attachments.seal(whole);
      }
    }
    if (attachments != null) {
      out.view().putLong(start, attachments.number);
    }
    return attachments;
  }

  /**
   * Reads the one message that fills the rest of {@code frame}, and keeps nothing of the buffer.
   *
   * @throws RuntimeException from {@link MessageApi#badMessage} if the bytes are corrupt, or a
   *     constructor or codec refuses them
   */
  public T read(ByteBuffer frame, @Nullable MemoryLink link) {
    return read(new Decoder(frame), link);
  }

  /**
   * Reads as {@link #read} does, and refuses values that would cost far more than a message may.
   */
  public T readUntrusted(ByteBuffer frame, @Nullable MemoryLink link, int maxMessageBytes) {
    Decoder in = new Decoder(frame);
    in.budget = new DecodeBudget(maxMessageBytes);
    return read(in, link);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Null is read only where null was sent.
  private T read(Decoder in, @Nullable MemoryLink link) {
    boolean whole = false;
    try {
      in.memory = claimMemory(in, link);
      T value = (T) encoding.readNullable(in);
      in.requireEnd();
      whole = true;
      return value;
    } catch (CodecException e) {
      throw api.badMessage(String.valueOf(e.getMessage()), e.getCause());
    } catch (RuntimeException | StackOverflowError e) {
      throw api.badMessage("The message is corrupt: " + e, e);
    } finally {
      if (!whole && in.memory != null) {
        in.memory.abandon();
      }
    }
  }

  /** Skips a message that nobody will receive, and frees its shared memory. */
  public void discard(ByteBuffer frame, @Nullable MemoryLink link) {
    if (carriesMemory && link != null && frame.remaining() >= Long.BYTES) {
      link.free(new Decoder(frame).readLong());
    }
    frame.position(frame.limit());
  }

  private @Nullable ReceivedMemory claimMemory(Decoder in, @Nullable MemoryLink link) {
    long number = carriesMemory ? in.readLong() : NO_ATTACHMENTS;
    return number == NO_ATTACHMENTS || link == null ? null : new ReceivedMemory(link, number, api);
  }
}
