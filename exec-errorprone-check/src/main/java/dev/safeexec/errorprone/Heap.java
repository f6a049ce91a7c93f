package dev.safeexec.errorprone;

import com.sun.source.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The current {@link Store}, and the reading and writing of mutable objects in it. */
final class Heap {
  Store store = Store.EMPTY;

  /** Every state that the innermost {@code try} block has passed through. */
  Store thrown = Store.DEAD;

  /** Sequences that nothing has looked at since they last changed, with their content. */
  private final Map<Cell, Words> unread = new LinkedHashMap<>();

  private int slots;

  int newSlot() {
    return slots++;
  }

  void set(int slot, Value value) {
    store = store.put(slot, value);
    if (!thrown.isDead()) {
      Value earlier = thrown.get(slot);
      thrown = thrown.put(slot, earlier == null ? value : Value.join(earlier, value));
    }
  }

  Ref allocate(Tree site, Value content) {
    Cell cell = new Cell(newSlot(), site, content);
    write(cell, content);
    return new Ref(Set.of(cell), false, Value.NONE);
  }

  Value read(Cell cell) {
    unread.remove(cell);
    return peek(cell, store);
  }

  void write(Cell cell, Value written) {
    Value content = Value.waive(written, cell.waived);
    set(cell.slot, content);
    if (content instanceof Words words) {
      unread.put(cell, words);
    }
  }

  /** A value with each reference replaced by the object's present content. */
  Value snapshot(Value value) {
    if (value instanceof Ref ref) {
      ref.cells().forEach(unread::remove);
    }
    return peek(value, store);
  }

  /** As {@link #snapshot}, in any store and without counting as a use. */
  static Value peek(Value value, Store store) {
    if (!(value instanceof Ref ref)) {
      return value;
    }
    Value content = ref.other();
    for (Cell cell : ref.cells()) {
      content = Value.join(content, peek(cell, store));
    }
    return content;
  }

  static Value peek(Cell cell, Store store) {
    Value content = store.get(cell.slot);
    return content == null ? cell.initial : content;
  }

  Text text(Value value) {
    return Text.from(snapshot(value));
  }

  Words words(Value value) {
    return Words.from(snapshot(value));
  }

  /** Returns and forgets the sequences that were built and never used. */
  Map<Cell, Words> takeUnread() {
    Map<Cell, Words> taken = new LinkedHashMap<>(unread);
    unread.clear();
    return taken;
  }
}
