package dev.safeexec.internal.run.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable list to which appending costs only as much as what is appended. */
public final class Chain<T> {
  private final @Nullable Chain<T> earlier;
  private final List<T> items;
  private final int size;

  private Chain(@Nullable Chain<T> earlier, List<T> items) {
    this.earlier = earlier;
    this.items = items;
    size = (earlier == null ? 0 : earlier.size) + items.size();
  }

  public static <T> Chain<T> of(List<T> items) {
    return new Chain<>(null, List.copyOf(items));
  }

  public Chain<T> plus(List<T> more) {
    return more.isEmpty() ? this : new Chain<>(this, List.copyOf(more));
  }

  public int size() {
    return size;
  }

  /** Returns all items in order, in a list that nobody may change. */
  public List<T> toList() {
    if (earlier == null) {
      return items;
    }
    List<T> all = new ArrayList<>(size);
    for (Chain<T> link = this; link != null; link = link.earlier) {
      for (int i = link.items.size() - 1; i >= 0; i--) {
        all.add(link.items.get(i));
      }
    }
    Collections.reverse(all);
    return all;
  }
}
