package dev.safeexec.errorprone.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of variables and objects at one point of a method, by slot number.
 *
 * <p>An immutable binary trie. Stores share the subtrees in which they agree, so that a join costs
 * what the two branches changed and not what the method declares.
 */
public final class Store {
  public static final Store EMPTY = new Store(null, null, null);

  /** The store of a point that control never reaches. */
  public static final Store DEAD = new Store(null, null, null);

  private final @Nullable Value value;
  private final @Nullable Store even;
  private final @Nullable Store odd;

  private Store(@Nullable Value value, @Nullable Store even, @Nullable Store odd) {
    this.value = value;
    this.even = even;
    this.odd = odd;
  }

  public boolean isDead() {
    return this == DEAD;
  }

  public @Nullable Value get(int slot) {
    Store node = this;
    for (int path = slot + 1; path > 1 && node != null; path >>= 1) {
      node = (path & 1) == 0 ? node.even : node.odd;
    }
    return node == null ? null : node.value;
  }

  public Store put(int slot, Value content) {
    return isDead() ? this : put(this, slot + 1, content);
  }

  private static Store put(@Nullable Store at, int path, Value content) {
    Store node = at == null ? EMPTY : at;
    if (path == 1) {
      return new Store(content, node.even, node.odd);
    }
    return (path & 1) == 0
        ? new Store(node.value, put(node.even, path >> 1, content), node.odd)
        : new Store(node.value, node.even, put(node.odd, path >> 1, content));
  }

  public Store join(Store other) {
    if (isDead() || other.isDead()) {
      return isDead() ? other : this;
    }
    return Objects.requireNonNull(join(this, other));
  }

  private static @Nullable Store join(@Nullable Store a, @Nullable Store b) {
    if (a == null || b == null || a == b) {
      return a == null ? b : a;
    }
    Value value =
        a.value == null ? b.value : b.value == null ? a.value : Value.join(a.value, b.value);
    Store even = join(a.even, b.even);
    Store odd = join(a.odd, b.odd);
    return Value.same(value, b.value) && even == b.even && odd == b.odd
        ? b
        : new Store(value, even, odd);
  }

  /** The slots that both stores have, with different values. */
  public List<Integer> changedSince(Store earlier) {
    List<Integer> slots = new ArrayList<>();
    diff(earlier, this, 0, 0, slots);
    return slots;
  }

  private static void diff(
      @Nullable Store a, @Nullable Store b, int bits, int depth, List<Integer> slots) {
    if (a == null || b == null || a == b) {
      return;
    }
    if (a.value != null && b.value != null && !a.value.equals(b.value)) {
      slots.add((bits | 1 << depth) - 1);
    }
    diff(a.even, b.even, bits, depth + 1, slots);
    diff(a.odd, b.odd, bits | 1 << depth, depth + 1, slots);
  }
}
