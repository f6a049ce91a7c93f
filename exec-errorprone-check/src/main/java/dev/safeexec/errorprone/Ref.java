package dev.safeexec.errorprone;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A reference to one of several mutable objects, whose content is in the {@link Store}.
 *
 * @param fixed whether code that is handed the reference cannot add to the object
 * @param other what else the variable may hold
 */
record Ref(Set<Cell> cells, boolean fixed, Value other) implements Value {
  private static final int MAX_CELLS = 64;

  Ref or(Value value) {
    if (!(value instanceof Ref ref)) {
      return new Ref(cells, fixed, Value.join(other, value));
    }
    Set<Cell> both = new LinkedHashSet<>(cells);
    Value rest = Value.join(other, ref.other);
    for (Cell cell : ref.cells) {
      if (both.size() < MAX_CELLS) {
        both.add(cell);
      } else if (!both.contains(cell)) {
        rest = Value.join(rest, Text.foreign(cell.site));
      }
    }
    return new Ref(both, fixed && ref.fixed, rest);
  }

  Ref asFixed() {
    return new Ref(cells, true, other);
  }
}
