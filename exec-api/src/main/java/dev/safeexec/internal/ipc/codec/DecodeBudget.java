package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.base.MessageText;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what decoding an untrusted message may cost. A few bytes can stand for a far larger
 * object, and keys that are made to collide turn a hash table into a list.
 */
final class DecodeBudget {
  /** The heap that values may take, as a multiple of the largest message. */
  private static final int EXPANSION = 4;

  private static final long LEAST_BYTES = 1 << 20;

  // Rough sizes: a reference with its entry in a collection, and an object without its content.
  private static final int REFERENCE_BYTES = 16;
  private static final int OBJECT_BYTES = 24;
  private static final int CONTAINER_BYTES = 64;

  private static final int MAX_EQUAL_HASHES = 256;

  private final long allowance;
  private long spent;

  DecodeBudget(int maxMessageBytes) {
    allowance = Math.max((long) EXPANSION * maxMessageBytes, LEAST_BYTES);
  }

  void spendOnValue(boolean present) {
    spend(REFERENCE_BYTES + (present ? OBJECT_BYTES : 0));
  }

  void spendOnContainer() {
    spend(CONTAINER_BYTES);
  }

  private void spend(int bytes) {
    spent += bytes;
    if (spent > allowance) {
      throw new CodecException(
          "The message from the sandbox has so many values that they would take more than "
              + MessageText.size(allowance)
              + " of heap. Send it in parts, use arrays of primitives, or raise maxMessageSize.");
    }
  }

  /** Returns a check for the keys of one hash table, or null if they are too few to matter. */
  @Nullable KeyCheck keyCheck(long count) {
    return count > MAX_EQUAL_HASHES ? new KeyCheck() : null;
  }

  /** Counts the keys of one table by their hash codes. */
  final class KeyCheck {
    private final Map<Integer, Integer> counts = new HashMap<>();

    void add(@Nullable Object key) {
      spend(CONTAINER_BYTES);
      // A table keeps colliding strings and numbers in a tree, which is quick enough.
      if (!(key instanceof String || key instanceof Long || key instanceof Integer)
          && counts.merge(Objects.hashCode(key), 1, Integer::sum) > MAX_EQUAL_HASHES) {
        throw new CodecException(
            "The message from the sandbox has a set or map in which more than "
                + MAX_EQUAL_HASHES
                + " keys share a hash code. Send it as a list.");
      }
    }
  }
}
