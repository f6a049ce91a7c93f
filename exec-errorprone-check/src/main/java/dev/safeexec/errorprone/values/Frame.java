package dev.safeexec.errorprone.values;

import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a method, a lambda or an initializer: its variables and the ways out of it. */
public final class Frame {

  /** A statement that {@code break}, {@code continue} or {@code yield} can leave. */
  public static final class Exit {
    public final Tree statement;
    public Store broken = Store.DEAD;
    public Store continued = Store.DEAD;
    public Value yielded = Value.NONE;

    public Exit(Tree statement) {
      this.statement = statement;
    }
  }

  private final @Nullable Frame outer;
  private final Map<Symbol, Integer> slots = new HashMap<>();

  public final Deque<Exit> exits = new ArrayDeque<>();

  /**
   * The words that {@code this} holds: in a command builder, or in the initializer of an anonymous
   * collection.
   */
  public Value self = Value.NONE;

  /** The method that runs; null in a lambda or an initializer. */
  public @Nullable MethodSymbol method;

  public Value result = Value.NONE;

  /** The store at each return that may give {@code true}, or that gives no boolean at all. */
  public Store returnedTrue = Store.DEAD;

  /** The store at each return that may give {@code false}. */
  public Store returnedFalse = Store.DEAD;

  /** Starts a frame that can see the variables of {@code outer}. */
  public Frame(@Nullable Frame outer) {
    this.outer = outer;
  }

  public int declare(Symbol variable, Heap heap) {
    return slots.computeIfAbsent(variable, _ -> heap.newSlot());
  }

  public @Nullable Integer slotOf(Symbol variable) {
    Integer slot = slots.get(variable);
    return slot != null || outer == null ? slot : outer.slotOf(variable);
  }
}
