package dev.safeexec.errorprone.analysis;

import com.sun.tools.javac.code.Symbol;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** All that each field of a unit is ever given, gathered over as many rounds as it takes. */
final class FieldValues {
  /** After this many rounds, fields that are still changing count as not constant. */
  private static final int MAX_ROUNDS = 6;

  private final Map<Symbol, Value> values = new HashMap<>();
  private final Set<Symbol> growable = new HashSet<>();
  private final Set<Symbol> read = new HashSet<>();
  private int round = 1;
  private boolean stale;

  Value get(Symbol field) {
    read.add(field);
    return values.getOrDefault(field, Value.NONE);
  }

  /** Adds a value without references to what a field may hold. */
  void add(Symbol field, Value value) {
    Value before = values.getOrDefault(field, Value.NONE);
    Value after = Value.join(before, value);
    values.put(field, after);
    boolean spreading =
        !Text.from(before).origins().keySet().equals(Text.from(after).origins().keySet());
    boolean first = round == 1 || before instanceof Value.None;
    stale |= read.contains(field) && !after.equals(before) && (first || spreading);
  }

  void markGrowable(Symbol field) {
    growable.add(field);
  }

  /** Whether the field may hold a collection or a builder that its readers can add to. */
  boolean isGrowable(Symbol field) {
    return growable.contains(field);
  }

  boolean gaveUp() {
    return round > MAX_ROUNDS;
  }

  /** Ends a round, and says whether something was read before it was complete. */
  boolean needsAnotherRound() {
    boolean again = stale && !gaveUp();
    round++;
    stale = false;
    read.clear();
    return again;
  }
}
