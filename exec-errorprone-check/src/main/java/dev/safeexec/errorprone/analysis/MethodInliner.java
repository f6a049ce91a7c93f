package dev.safeexec.errorprone.analysis;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.index.Visibility;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the file's own methods at each call, with the caller's values. */
final class MethodInliner {
  /** How many helpers deep a value is followed. */
  private static final int MAX_DEPTH = 12;

  /** How many expressions one outermost call may evaluate before it stops entering helpers. */
  private static final int MAX_STEPS = 20_000;

  /**
   * Once a unit has taken this many steps, each further call gets a hundredth of the above, as does
   * a member that is run for its result alone.
   */
  private static final int MAX_UNIT_STEPS = 50_000;

  /** How deeply expressions may nest, across helpers, for one more to be entered. */
  static final int MAX_NESTING = 200;

  /** How often a run enters a method that only makes an object, as a table of settings does. */
  private static final int MAX_ENTRIES = 100;

  private record Activation(MethodTree method, List<Boolean> constant) {}

  private final Interpreter in;
  private final Deque<Activation> stack = new ArrayDeque<>();
  private final Map<MethodSymbol, List<MethodTree>> targets = new HashMap<>();
  private final Multiset<MethodSymbol> entered = HashMultiset.create();
  private long outermostStart;

  MethodInliner(Interpreter in) {
    this.in = in;
  }

  /** Whether the running member's own code is being run, and not a helper's. */
  boolean isInEntry() {
    return stack.isEmpty();
  }

  /** Whether a method or lambda can be entered from here within the limits. */
  boolean hasRoom() {
    long steps = in.expressions.steps;
    int allowance =
        steps < MAX_UNIT_STEPS && in.solver.isThorough(in.member) ? MAX_STEPS : MAX_STEPS / 100;
    return stack.size() < MAX_DEPTH
        && in.expressions.depth < MAX_NESTING
        && (stack.isEmpty() || steps - outermostStart < allowance);
  }

  /** The result of a call to the unit's own code, or null if it is not followed. */
  @Nullable Value invoke(Call call) {
    MethodSymbol method = (MethodSymbol) call.method().baseSymbol();
    List<MethodTree> bodies = targets.computeIfAbsent(method, this::targets);
    if (bodies.isEmpty()) {
      return null;
    }
    if (!isWorthEntering(method, call) || !hasRoom() || isWornOut(method, call)) {
      bodies.forEach(in.entries::require);
      return null;
    }
    List<Value> values = parameters(call);
    Store start = in.heap.store;
    Value.Branches end = new Value.Branches(Store.DEAD, Store.DEAD);
    Value result = Value.NONE;
    for (MethodTree body : bodies) {
      in.heap.store = start;
      Frame frame = new Frame(method.enclClass().isDirectlyOrIndirectlyLocal() ? in.frame : null);
      frame.self =
          isBuilders(method) && call.receiver() instanceof ObjectRef self ? self : Value.NONE;
      result = Value.join(result, enter(body, frame, values, call));
      end =
          new Value.Branches(
              end.yes().join(frame.returnedTrue), end.no().join(frame.returnedFalse));
    }
    in.heap.store = end.yes().join(end.no());
    boolean overridable = Visibility.isOverridable(method);
    if (overridable
        || method.isConstructor()
        || (in.heap.store.isDead() && !call.type().hasTag(TypeTag.VOID))) {
      // A stub that only throws stands for code that is yet to come, as does an override.
      in.heap.store = in.heap.store.isDead() ? start : in.heap.store;
      if (overridable) {
        in.escapes.handOver(call, true);
      }
      return in.foreign(call.tree());
    }
    return call.type().hasTag(TypeTag.BOOLEAN)
        ? end
        : in.suppress(Arguments.returnedFrom(call.tree(), result), method);
  }

  /** Counts a call, and says whether a method that gives no text has been entered often enough. */
  private boolean isWornOut(MethodSymbol method, Call call) {
    return !in.kinds.isFollowed(call.type())
        && !call.type().isPrimitiveOrVoid()
        && entered.add(method, 1) >= MAX_ENTRIES;
  }

  /** Whether running a method here can show more than running it once, with unknown arguments. */
  private boolean isWorthEntering(MethodSymbol method, Call call) {
    boolean onItself =
        call.tree() instanceof MethodInvocationTree
            && (Value.same(call.receiver(), in.frame.self)
                || !(call.receiver() instanceof ObjectRef));
    if (isBuilders(method) && !onItself) {
      return false;
    }
    boolean functions = false;
    boolean objects = isBuilders(method) && call.receiver() instanceof ObjectRef;
    boolean text = !method.isConstructor() && in.kinds.isFollowed(call.type());
    for (int i = 0; i < call.size(); i++) {
      Value value = call.value(i);
      boolean followed = in.kinds.isFollowed(call.parameterType(i));
      text |= followed;
      functions |= value instanceof Value.Closure || value instanceof Value.ScriptOutput;
      objects |= followed && (call.isSpread(i) || !(value instanceof Text));
    }
    if (functions
        || (objects && !Visibility.isOverridable(method))
        || (call.tree() instanceof MethodInvocationTree && method.isConstructor())) {
      return true;
    }
    return in.entries.isClosed(method)
        ? text || in.fields.holdsCommand()
        : text && !Visibility.isOverridable(method) && !method.isConstructor();
  }

  private boolean isBuilders(MethodSymbol method) {
    return !method.isStatic() && in.kinds.wordsField(method.owner.type) != null;
  }

  /** The bodies that a call may run. All overrides of an enum's or a private class's are here. */
  private List<MethodTree> targets(MethodSymbol method) {
    List<MethodTree> bodies = new ArrayList<>();
    if (in.unit.methods.containsKey(method)) {
      bodies.add(in.unit.methods.get(method));
    }
    if (in.unit.declarationOf(method.owner) != null
        && Visibility.hasOnlyLocalSubclasses(method.enclClass())
        && !method.isStatic()
        && !method.isPrivate()
        && !method.isConstructor()) {
      for (MethodTree other : in.unit.named(method.name)) {
        MethodSymbol symbol = ASTHelpers.getSymbol(other);
        if (!symbol.equals(method)
            && symbol.overrides(method, symbol.enclClass(), in.analysis.types, false)) {
          bodies.add(other);
        }
      }
    }
    return bodies;
  }

  /** One value for each parameter, with variable arguments gathered into an array. */
  List<Value> parameters(Call call) {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < call.method().getParameters().size(); i++) {
      values.add(call.isSpread(i) ? in.sequences.ofEach(call.from(i), call.tree()) : call.value(i));
    }
    return values;
  }

  private Value enter(MethodTree method, Frame frame, List<Value> values, Call call) {
    List<Boolean> constant =
        values.stream()
            .map(value -> Text.from(Heap.peek(value, in.heap.store)).isConstant())
            .toList();
    Activation activation = new Activation(method, constant);
    if (Collections.frequency(stack, activation) > 1) {
      // Recursion that brings nothing new: the runs in progress give every result.
      frame.returnedTrue = in.heap.store;
      frame.returnedFalse = in.heap.store;
      return Value.NONE;
    }
    if (stack.isEmpty()) {
      outermostStart = in.expressions.steps;
    }
    stack.push(activation);
    Value result =
        run(
            method,
            frame,
            in.parameters.handedTo(method, method.getParameters(), values, call.tree()));
    stack.pop();
    for (int i = 0; i < values.size() && i < call.size() && !call.isSpread(i); i++) {
      VarSymbol parameter = ASTHelpers.getSymbol(method.getParameters().get(i));
      frame.returnedTrue = learn(frame.returnedTrue, frame, parameter, call, i);
      frame.returnedFalse = learn(frame.returnedFalse, frame, parameter, call, i);
    }
    return result;
  }

  /** Passes what a helper's checks found out about a parameter back to the caller's variable. */
  private Store learn(Store store, Frame frame, VarSymbol parameter, Call call, int index) {
    Text known = in.parameters.tested(parameter, frame, store);
    if (known == null) {
      return store;
    }
    in.heap.store = store;
    // What a suppression around the call took out of the text was not shown by any test.
    boolean shown = in.waived.isEmpty() && !known.origins().has(Rule.OPTION);
    return shown
        ? in.conditions.narrow(
            call.expression(index), text -> known.isConstant() ? known : text.notAnOption())
        : store;
  }

  /** Runs each body that a call from another file may reach, and joins their results. */
  Value runAll(MethodSymbol method, Frame frame, List<Value> values) {
    Store start = in.heap.store;
    Store end = Store.DEAD;
    Value result = Value.NONE;
    for (MethodTree body : targets(method)) {
      in.heap.store = start;
      result =
          Value.join(result, run(body, body == in.member.tree ? frame : new Frame(null), values));
      end = end.join(in.heap.store);
    }
    in.heap.store = end;
    return in.suppress(result, method);
  }

  /** Runs a method's body. A parameter without a value is not constant. */
  Value run(MethodTree method, Frame frame, List<Value> values) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    in.entries.markRun(symbol);
    frame.method = symbol;
    Runnable body =
        () -> {
          in.parameters.bind(method.getParameters(), values, symbol);
          if (symbol.isConstructor()) {
            in.entries.construct(method);
          } else {
            in.statements.run(method.getBody());
          }
        };
    return in.waiving(
        in.unit.suppressedAround(symbol),
        () -> in.splitters.result(method, values, in.within(frame, body)));
  }
}
