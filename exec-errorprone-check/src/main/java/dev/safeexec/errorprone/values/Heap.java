package dev.safeexec.errorprone.values;

import com.sun.source.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The current {@link Store}, and the reading and writing of mutable objects in it. */
public final class Heap {
  public Store store = Store.EMPTY;

  /** Every state that the innermost {@code try} block has passed through. */
  public Store thrown = Store.DEAD;

  /** Sequences that nothing has looked at since they last changed, with their content. */
  private final Map<HeapObject, WordList> unread = new LinkedHashMap<>();

  private int slots;

  public int newSlot() {
    return slots++;
  }

  public void set(int slot, Value value) {
    store = store.put(slot, value);
    if (!thrown.isDead()) {
      Value earlier = thrown.get(slot);
      thrown = thrown.put(slot, earlier == null ? value : Value.join(earlier, value));
    }
  }

  public ObjectRef allocate(Tree site, Value content) {
    HeapObject cell = new HeapObject(newSlot(), site, content);
    write(cell, content);
    return new ObjectRef(Set.of(cell), false, Value.NONE);
  }

  public Value read(HeapObject cell) {
    unread.remove(cell);
    return peek(cell, store);
  }

  public void write(HeapObject cell, Value written) {
    Value content = Value.waive(written, cell.waived);
    set(cell.slot, content);
    if (content instanceof WordList words) {
      unread.put(cell, words);
    }
  }

  /** A value with each reference replaced by the object's present content. */
  public Value snapshot(Value value) {
    if (value instanceof ObjectRef ref) {
      ref.cells().forEach(unread::remove);
    }
    return peek(value, store);
  }

  /** As {@link #snapshot}, in any store and without counting as a use. */
  public static Value peek(Value value, Store store) {
    if (!(value instanceof ObjectRef ref)) {
      return value;
    }
    Value content = ref.other();
    for (HeapObject cell : ref.cells()) {
      content = Value.join(content, peek(cell, store));
    }
    return content;
  }

  public static Value peek(HeapObject cell, Store store) {
    Value content = store.get(cell.slot);
    return content == null ? cell.initial : content;
  }

  public boolean hasChanged(HeapObject cell) {
    return !Value.same(peek(cell, store), cell.initial);
  }

  public Text text(Value value) {
    return Text.from(snapshot(value));
  }

  public WordList words(Value value) {
    return WordList.from(snapshot(value));
  }

  /** Returns and forgets the sequences that were built and never used. */
  public Map<HeapObject, WordList> takeUnread() {
    Map<HeapObject, WordList> taken = new LinkedHashMap<>(unread);
    unread.clear();
    return taken;
  }
}
