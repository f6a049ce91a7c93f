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

  /** Raised whenever the bytes of any form change, so that two releases do not misread them. */
  private static final int FORMAT = 1;

  private static final long NO_PARCEL = 0;

  private final MessageApi api;
  private final Encoding form;
  private final String description;
  private final boolean carriesMemory;

  private WireFormat(ResolvedType type, EncodingResolver derivation) {
    api = derivation.api;
    form = derivation.formOf(type);
    description = type + derivation.description();
    carriesMemory = derivation.carriesMemory();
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
    Attachments parcel;
    out.beginMessage();
    try {
      if (carriesMemory) {
        out.writeLong(NO_PARCEL);
      }
      form.writeNullable(value, out);
      whole = true;
    } catch (CodecException e) {
      throw api.badMessage(String.valueOf(e.getMessage()), e.getCause());
    } catch (RuntimeException | StackOverflowError e) {
      throw api.badMessage("The message cannot be sent: " + e, e);
    } finally {
      parcel = out.endMessage();
      if (!whole) {
        out.truncate(start);
      }
      if (parcel != null) {
        parcel.seal(whole);
      }
    }
    if (parcel != null) {
      out.view().putLong(start, parcel.number);
    }
    return parcel;
  }

  /**
   * Reads the one message that fills the rest of {@code frame}, and keeps nothing of the buffer.
   *
   * @throws RuntimeException from {@link MessageApi#badMessage} if the bytes are corrupt, or a
   *     constructor or codec refuses them
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // Null is read only where null was sent.
  public T read(ByteBuffer frame, @Nullable MemoryLink link) {
    Decoder in = new Decoder(frame);
    boolean whole = false;
    try {
      in.arrivals = claimMemory(in, link);
      T value = (T) form.readNullable(in);
      in.requireEnd();
      whole = true;
      return value;
    } catch (CodecException e) {
      throw api.badMessage(String.valueOf(e.getMessage()), e.getCause());
    } catch (RuntimeException | StackOverflowError e) {
      throw api.badMessage("The message is corrupt: " + e, e);
    } finally {
      if (!whole && in.arrivals != null) {
        in.arrivals.abandon();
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
    long parcel = carriesMemory ? in.readLong() : NO_PARCEL;
    return parcel == NO_PARCEL || link == null ? null : new ReceivedMemory(link, parcel, api);
  }
}
