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
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;

/**
 * Runs the code of a unit that outsiders can start: initializers, and methods that are not private.
 */
final class EntryPoints {
  private final Interpreter in;
  private final Set<Symbol> run = new HashSet<>();
  private final Set<MethodTree> required = new HashSet<>();
  private final Deque<MethodTree> queue = new ArrayDeque<>();

  EntryPoints(Interpreter in) {
    this.in = in;
  }

  void runAll() {
    for (ClassTree type : in.unit.classes) {
      enter(type, () -> initialize(type, true));
    }
    // Constructors go first, so that methods mostly find the fields complete in the first round.
    for (boolean constructors : List.of(true, false)) {
      for (ClassTree type : in.unit.classes) {
        for (MethodTree method : open(type)) {
          if (ASTHelpers.getSymbol(method).isConstructor() == constructors) {
            require(method);
          }
        }
      }
    }
    drain();
    in.unit.methods.forEach(
        (symbol, method) -> {
          if (!run.contains(symbol) && !(symbol.isConstructor() && symbol.owner.isAnonymous())) {
            require(method);
            drain();
          }
        });
  }

  /** Has a method run with unknown arguments, because a call to it could not be followed. */
  void require(MethodTree method) {
    // A local class's methods have already run where they can see what they capture.
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    boolean done =
        run.contains(symbol)
            && !isClosed(symbol)
            && symbol.enclClass().isDirectlyOrIndirectlyLocal();
    if (!done && required.add(method)) {
      queue.add(method);
    }
  }

  private void drain() {
    while (!queue.isEmpty()) {
      MethodTree method = queue.remove();
      enter(method, () -> runOpen(method, new Frame(null)));
    }
  }

  private void enter(Tree entry, Runnable code) {
    in.heap.store = Store.EMPTY;
    in.heap.thrown = Store.EMPTY;
    in.within(new Frame(null), code);
    in.heap.store = in.heap.store.isDead() ? in.heap.thrown : in.heap.store;
    in.heap.thrown = Store.DEAD;
    in.closures.finish();
    in.fields.publish(entry);
    in.launches.checkUnused();
  }

  private void runOpen(MethodTree method, Frame frame) {
    Value result = in.helpers.run(method, frame, List.of());
    in.waiving(
        Rule.suppressedAround(ASTHelpers.getSymbol(method)),
        () -> in.escapes.release(result, method));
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
        runOpen(method, new Frame(in.frame));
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

  /**
   * Whether every call to a method is in this unit. One that nothing calls is run by reflection.
   */
  boolean isClosed(MethodSymbol method) {
    if (!in.unit.used.contains(method)) {
      return method.isConstructor() && method.owner.isEnum();
    }
    return method.isPrivate()
        || (isHidden(method.enclClass())
            && ASTHelpers.findSuperMethods(method, in.analysis.types).isEmpty());
  }

  /** Whether no other unit can name a class. */
  static boolean isHidden(ClassSymbol type) {
    return type.isPrivate()
        || type.isDirectlyOrIndirectlyLocal()
        || (type.owner instanceof ClassSymbol outer && isHidden(outer));
  }

  void markRun(MethodSymbol method) {
    run.add(method);
  }

  /** Runs a constructor, with the initializers and the record components that belong to it. */
  void construct(MethodTree constructor) {
    MethodSymbol symbol = ASTHelpers.getSymbol(constructor);
    boolean delegates =
        constructor.getBody().getStatements().stream()
            .anyMatch(
                statement ->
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
          in.fields.write(field, value, constructor);
        }
      }
    }
  }

  private void initialize(ClassTree type, boolean statics) {
    for (Tree member : type.getMembers()) {
      if (member instanceof BlockTree block && block.isStatic() == statics) {
        in.waiving(
            Rule.suppressedAround(ASTHelpers.getSymbol(type)),
            () -> in.within(blockFrame(), () -> in.statements.run(block)));
      } else if (member instanceof VariableTree field && field.getInitializer() != null) {
        VarSymbol symbol = ASTHelpers.getSymbol(field);
        if (symbol.isStatic() == statics && !in.fields.isPrivateFunction(field)) {
          Value value =
              in.waiving(Rule.suppressedAround(symbol), () -> in.evaluate(field.getInitializer()));
          in.fields.write(symbol, value, field);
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
