package dev.safeexec.errorprone;

import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a method, a lambda or an initializer: its variables and the ways out of it. */
final class Frame {

  /** A statement that {@code break}, {@code continue} or {@code yield} can leave. */
  static final class Exit {
    final Tree statement;
    Store broken = Store.DEAD;
    Store continued = Store.DEAD;
    Value yielded = Value.NONE;

    Exit(Tree statement) {
      this.statement = statement;
    }
  }

  private final @Nullable Frame outer;
  private final Map<Symbol, Integer> slots = new HashMap<>();

  final Deque<Exit> exits = new ArrayDeque<>();

  /** The collection that {@code this} is, in the initializer of an anonymous subclass. */
  Value self = Value.NONE;

  Value result = Value.NONE;

  /** The store at each return that may give {@code true}, or that gives no boolean at all. */
  Store returnedTrue = Store.DEAD;

  /** The store at each return that may give {@code false}. */
  Store returnedFalse = Store.DEAD;

  /** Starts a frame that can see the variables of {@code outer}. */
  Frame(@Nullable Frame outer) {
    this.outer = outer;
  }

  int declare(Symbol variable, Heap heap) {
    return slots.computeIfAbsent(variable, unused -> heap.newSlot());
  }

  @Nullable Integer slotOf(Symbol variable) {
    Integer slot = slots.get(variable);
    return slot != null || outer == null ? slot : outer.slotOf(variable);
  }
}
