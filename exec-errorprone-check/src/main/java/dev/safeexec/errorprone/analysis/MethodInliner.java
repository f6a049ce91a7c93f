package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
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

/** Runs the unit's own methods at each call, with the caller's values. */
final class MethodInliner {
  /** How many helpers deep a value is followed. */
  private static final int MAX_DEPTH = 12;

  /** How many expressions one outermost call may evaluate before it stops entering helpers. */
  private static final int MAX_STEPS = 20_000;

  /** Once a unit has taken this many steps, each further call gets a hundredth of the above. */
  private static final int MAX_UNIT_STEPS = 400_000;

  /** How deeply expressions may nest, across helpers, for one more to be entered. */
  static final int MAX_NESTING = 200;

  private record Activation(MethodTree method, List<Boolean> constant) {}

  private final Interpreter in;
  private final Deque<Activation> stack = new ArrayDeque<>();
  private final Map<MethodSymbol, List<MethodTree>> targets = new HashMap<>();
  private long outermostStart;

  MethodInliner(Interpreter in) {
    this.in = in;
  }

  /** Whether a method or lambda can be entered from here within the limits. */
  boolean hasRoom() {
    long steps = in.expressions.steps;
    int allowance = steps < MAX_UNIT_STEPS ? MAX_STEPS : MAX_STEPS / 100;
    return stack.size() < MAX_DEPTH
        && in.expressions.depth < MAX_NESTING
        && (stack.isEmpty() || steps - outermostStart < allowance);
  }

  /** The result of a call to the unit's own code, or null if it is not followed. */
  @Nullable Value invoke(Call call) {
    MethodSymbol method = (MethodSymbol) call.method().baseSymbol();
    List<MethodTree> bodies = targets.computeIfAbsent(method, this::targets);
    if (bodies.isEmpty()) {
      return in.fields.component(call);
    }
    if (!isWorthEntering(method, call) || !hasRoom()) {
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
      result = Value.join(result, enter(body, frame, values, call));
      end =
          new Value.Branches(
              end.yes().join(frame.returnedTrue), end.no().join(frame.returnedFalse));
    }
    in.heap.store = end.yes().join(end.no());
    boolean overridable = isOverridable(method);
    if (overridable
        || method.isConstructor()
        || (in.heap.store.isDead() && !call.type().hasTag(TypeTag.VOID))) {
      // A stub that only throws stands for code that is yet to come, as does an override.
      in.heap.store = in.heap.store.isDead() ? start : in.heap.store;
      if (overridable) {
        in.escapes.handOver(call);
      }
      return in.foreign(call.tree());
    }
    return call.type().hasTag(TypeTag.BOOLEAN) ? end : in.suppress(result, method);
  }

  /** Whether running a method here can show more than running it once, with unknown arguments. */
  private boolean isWorthEntering(MethodSymbol method, Call call) {
    boolean objects = false;
    boolean text = !method.isConstructor() && in.kinds.isFollowed(call.type());
    for (int i = 0; i < call.size(); i++) {
      Value value = call.value(i);
      boolean followed = in.kinds.isFollowed(call.parameterType(i));
      text |= followed;
      objects |=
          value instanceof Value.Closure
              || (followed && (call.isSpread(i) || !(value instanceof Text)));
    }
    if (objects || (call.tree() instanceof MethodInvocationTree && method.isConstructor())) {
      return true;
    }
    return in.entries.isClosed(method)
        ? text || in.fields.hasObjects()
        : text && !isOverridable(method) && !method.isConstructor();
  }

  /** The bodies that a call may run. All overrides of an enum's or a private class's are here. */
  private List<MethodTree> targets(MethodSymbol method) {
    List<MethodTree> bodies = new ArrayList<>();
    if (in.unit.methods.containsKey(method)) {
      bodies.add(in.unit.methods.get(method));
    }
    if (hasOnlyLocalSubclasses(method.enclClass())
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

  private boolean hasOnlyLocalSubclasses(ClassSymbol type) {
    return in.unit.declarationOf(type) != null
        && !type.isInterface()
        && (type.isEnum() || EntryPoints.isHidden(type));
  }

  private boolean isOverridable(MethodSymbol method) {
    return (method.flags() & (Flags.PRIVATE | Flags.STATIC | Flags.FINAL)) == 0
        && !method.isConstructor()
        && (method.owner.flags() & Flags.FINAL) == 0
        && !hasOnlyLocalSubclasses(method.enclClass());
  }

  /** One value for each parameter, with variable arguments gathered into an array. */
  private List<Value> parameters(Call call) {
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
    Value result = run(method, frame, values);
    stack.pop();
    for (int i = 0; i < values.size() && i < call.size() && !call.isSpread(i); i++) {
      VarSymbol parameter = ASTHelpers.getSymbol(method.getParameters().get(i));
      frame.returnedTrue = learn(frame.returnedTrue, frame, parameter, call.arguments().get(i));
      frame.returnedFalse = learn(frame.returnedFalse, frame, parameter, call.arguments().get(i));
    }
    return result;
  }

  /** Passes what a helper's checks found out about a parameter back to the caller's variable. */
  private Store learn(Store store, Frame frame, VarSymbol parameter, Call.Argument argument) {
    Integer slot = frame.slotOf(parameter);
    boolean vouchedFor =
        !parameter.getRawAttributes().isEmpty() && !Rule.suppressedOn(parameter).isEmpty();
    if (slot == null
        || vouchedFor
        || !Syntax.neverChanges(parameter)
        || !(store.get(slot) instanceof Text known)
        || !in.analysis.wrappers.parameters((MethodSymbol) parameter.owner).isEmpty()) {
      return store;
    }
    in.heap.store = store;
    return in.conditions.narrow(argument.tree(), text -> known);
  }

  /** Runs a method's body. A parameter without a value is not constant. */
  Value run(MethodTree method, Frame frame, List<Value> values) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    in.entries.markRun(symbol);
    Runnable body =
        () -> {
          bind(method.getParameters(), values, symbol);
          if (symbol.isConstructor()) {
            in.entries.construct(method);
          } else {
            in.statements.run(method.getBody());
          }
        };
    return in.waiving(Rule.suppressedAround(symbol), () -> in.within(frame, body));
  }

  /** Declares the parameters of a method or a lambda. Those that callers must keep constant are. */
  void bind(
      List<? extends VariableTree> parameters, List<Value> values, @Nullable MethodSymbol method) {
    Map<Integer, Rule> trusted =
        method == null ? Map.of() : in.analysis.wrappers.parameters(method);
    for (int i = 0; i < parameters.size(); i++) {
      VariableTree parameter = parameters.get(i);
      Value given = i < values.size() ? values.get(i) : in.foreign(parameter);
      in.declare(parameter, trusted.containsKey(i) ? Text.SAFE : given);
    }
  }
}
