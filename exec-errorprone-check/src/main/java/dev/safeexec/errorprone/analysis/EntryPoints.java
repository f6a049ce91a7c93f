package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.index.SourceIndex;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.lang.model.element.ElementKind;

/**
 * Runs code as outsiders start it: a member with placeholders for its parameters, and the local
 * classes in it.
 */
public final class EntryPoints {
  /**
   * How a member's run ended.
   *
   * @param arguments what it was given, by parameter
   * @param content the result without references
   * @param changes the new content of the objects among the arguments that it changed
   */
  record Outcome(
      boolean returns,
      Map<Integer, Value> arguments,
      Value result,
      Value content,
      Map<Integer, Value> changes,
      Set<Integer> checkedIfTrue,
      Set<Integer> checkedIfFalse) {}

  private final Interpreter in;
  private final Set<Symbol> run = new HashSet<>();
  private final Set<MethodTree> required = new HashSet<>();
  private final Deque<MethodTree> queue = new ArrayDeque<>();

  EntryPoints(Interpreter in) {
    this.in = in;
  }

  /** Runs the member, with a placeholder for the words of its receiver too if it is a builder's. */
  Outcome run(boolean withReceiver) {
    Outcome outcome = enter(() -> start(withReceiver));
    for (MethodTree method : in.member.localMethods) {
      MethodSymbol symbol = ASTHelpers.getSymbol(method);
      if (!run.contains(symbol) && !(symbol.isConstructor() && symbol.owner.isAnonymous())) {
        require(method);
      }
    }
    while (!queue.isEmpty()) {
      enter(() -> runLocal(queue.remove(), new Frame(null)));
    }
    return outcome;
  }

  private Outcome start(boolean withReceiver) {
    Member member = in.member;
    Frame frame = new Frame(null);
    Map<Integer, Value> arguments = new TreeMap<>();
    Value result = Value.NONE;
    if (member.symbol instanceof MethodSymbol method && member.tree instanceof MethodTree tree) {
      List<Value> values = in.parameters.placeholders(tree);
      values.forEach(value -> arguments.put(arguments.size(), value));
      if (withReceiver) {
        frame.self = in.parameters.receiver(tree);
        arguments.put(Parameter.RECEIVER, frame.self);
      }
      result = in.helpers.runAll(method, frame, values);
    } else if (member.symbol instanceof VarSymbol field) {
      result = in.fields.read(field, Value.NONE, member.tree);
    } else {
      initialize((ClassTree) member.tree, true);
    }
    Map<Integer, Value> changes = new TreeMap<>();
    arguments.forEach((parameter, value) -> {
      if (value instanceof ObjectRef object
          && object.cells().stream().anyMatch(cell -> in.heap.hasChanged(cell))) {
        changes.put(parameter, Heap.peek(object, in.heap.store));
      }
    });
    Outcome outcome =
        new Outcome(
            !in.heap.store.isDead(),
            arguments,
            result,
            Heap.peek(result, in.heap.store),
            changes,
            in.parameters.checked(frame, frame.returnedTrue),
            in.parameters.checked(frame, frame.returnedFalse));
    release(member.symbol, result, member.tree);
    return outcome;
  }

  /** Has a method run with unknown arguments, because a call to it could not be followed. */
  void require(MethodTree method) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    Member member = in.solver.index.member(symbol);
    if (member != null) {
      in.solver.skip(member);
      return;
    }
    // A local class's methods have already run where they can see what they capture.
    boolean done = run.contains(symbol) && !isClosed(symbol);
    if (!done && required.add(method)) {
      queue.add(method);
    }
  }

  private <T> T enter(Supplier<T> code) {
    in.heap.store = Store.EMPTY;
    in.heap.thrown = Store.EMPTY;
    in.frame = new Frame(null);
    T result = code.get();
    in.heap.store = in.heap.store.isDead() ? in.heap.thrown : in.heap.store;
    in.heap.thrown = Store.DEAD;
    in.closures.finish();
    in.fields.finish();
    in.launches.checkUnused();
    in.scripts.finish();
    return result;
  }

  private Value runLocal(MethodTree method, Frame frame) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    Value result =
        in.helpers.run(method, frame, in.parameters.callback(method.getParameters(), symbol));
    return release(symbol, result, method);
  }

  private Value release(Symbol member, Value result, Tree site) {
    return in.waiving(in.unit.suppressedAround(member), () -> in.escapes.release(result, site));
  }

  /** Runs a local or anonymous class where it is declared, so that it sees what it captures. */
  void runLocal(ClassTree type, Value self) {
    Frame frame = new Frame(in.frame);
    frame.self = self;
    in.within(
        frame,
        () -> {
          initialize(type, true);
          if (type.getSimpleName().isEmpty()) {
            initialize(type, false);
          }
        });
    for (MethodTree method : open(type)) {
      if (in.helpers.hasRoom()) {
        Store before = in.heap.store;
        runLocal(method, new Frame(in.frame));
        in.heap.store = before.join(in.heap.store);
      }
    }
    for (Tree member : type.getMembers()) {
      if (member instanceof ClassTree nested) {
        runLocal(nested, Value.NONE);
      }
    }
  }

  private List<MethodTree> open(ClassTree type) {
    List<MethodTree> methods = new ArrayList<>();
    for (Tree member : type.getMembers()) {
      if (member instanceof MethodTree method && method.getBody() != null) {
        MethodSymbol symbol = ASTHelpers.getSymbol(method);
        if (!isClosed(symbol) && !(symbol.isConstructor() && symbol.owner.isAnonymous())) {
          methods.add(method);
        }
      }
    }
    return methods;
  }

  boolean isClosed(MethodSymbol method) {
    return in.solver.visibility.isClosed(method, in.unit);
  }

  void markRun(MethodSymbol method) {
    run.add(method);
    in.solver.markInlined(method);
  }

  /** Runs a constructor, with the initializers and the record components that belong to it. */
  void construct(MethodTree constructor) {
    MethodSymbol symbol = ASTHelpers.getSymbol(constructor);
    boolean delegates =
        constructor.getBody().getStatements().stream()
            .anyMatch(statement ->
                statement instanceof ExpressionStatementTree expression
                    && expression.getExpression() instanceof MethodInvocationTree call
                    && ASTHelpers.getSymbol(call).isConstructor()
                    && ASTHelpers.getSymbol(call).owner.equals(symbol.owner));
    ClassTree type = in.unit.declarationOf(symbol.owner);
    if (!delegates && type != null) {
      initialize(type, false);
    }
    in.statements.run(constructor.getBody());
    boolean implicit =
        (symbol.flags() & (Flags.GENERATEDCONSTR | Flags.COMPACT_RECORD_CONSTRUCTOR)) != 0;
    if (implicit && symbol.owner.getKind() == ElementKind.RECORD) {
      for (VariableTree parameter : constructor.getParameters()) {
        Integer slot = in.frame.slotOf(ASTHelpers.getSymbol(parameter));
        Value value = slot == null ? null : in.heap.store.get(slot);
        VarSymbol field = Fields.named(symbol.owner, ASTHelpers.getSymbol(parameter).name);
        if (value != null && field != null) {
          in.fields.write(field, in.frame.self, value, constructor);
        }
      }
    }
  }

  private void initialize(ClassTree type, boolean statics) {
    for (Tree member : type.getMembers()) {
      if (member instanceof BlockTree block && block.isStatic() == statics) {
        in.waiving(
            in.unit.suppressedAround(ASTHelpers.getSymbol(type)),
            () -> in.within(blockFrame(), () -> in.statements.run(block)));
      } else if (member instanceof VariableTree field && field.getInitializer() != null) {
        VarSymbol symbol = ASTHelpers.getSymbol(field);
        if (symbol.isStatic() == statics && !SourceIndex.isPrivateFunction(field)) {
          Value value =
              in.waiving(
                  in.unit.suppressedAround(symbol), () -> in.evaluate(field.getInitializer()));
          in.fields.write(symbol, in.frame.self, value, field);
        }
      }
    }
  }

  private Frame blockFrame() {
    Frame frame = new Frame(in.frame);
    frame.self = in.frame.self;
    return frame;
  }
}
