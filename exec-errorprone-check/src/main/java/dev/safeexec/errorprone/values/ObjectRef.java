package dev.safeexec.errorprone.values;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A reference to one of several mutable objects, whose content is in the {@link Store}.
 *
 * @param fixed whether code that is handed the reference cannot add to the object
 * @param other what else the variable may hold
 */
public record ObjectRef(Set<HeapObject> cells, boolean fixed, Value other) implements Value {
  private static final int MAX_CELLS = 64;

  public ObjectRef or(Value value) {
    if (!(value instanceof ObjectRef ref)) {
      return new ObjectRef(cells, fixed, Value.join(other, value));
    }
    Set<HeapObject> both = new LinkedHashSet<>(cells);
    Value rest = Value.join(other, ref.other);
    for (HeapObject cell : ref.cells) {
      if (both.size() < MAX_CELLS) {
        both.add(cell);
      } else if (!both.contains(cell)) {
        rest = Value.join(rest, Text.foreign(cell.site));
      }
    }
    return new ObjectRef(both, fixed && ref.fixed, rest);
  }

  public ObjectRef asFixed() {
    return new ObjectRef(cells, true, other);
  }
}
