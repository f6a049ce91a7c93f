package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseLabelTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConstantCaseLabelTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.YieldTree;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs statements. */
final class Statements {
  /** Past this depth a {@code finally} block inside another is run once, not once for each exit. */
  private static final int MAX_FINALLY_DEPTH = 3;

  private final Interpreter in;
  private int finallyDepth;

  Statements(Interpreter in) {
    this.in = in;
  }

  void run(@Nullable StatementTree tree) {
    if (tree == null || in.heap.store.isDead()) {
      return;
    }
    switch (tree.getKind()) {
      case BLOCK -> ((BlockTree) tree).getStatements().forEach(this::run);
      case EXPRESSION_STATEMENT -> in.evaluate(((ExpressionStatementTree) tree).getExpression());
      case VARIABLE -> declare((VariableTree) tree);
      case IF -> branch((IfTree) tree);
      case FOR_LOOP, ENHANCED_FOR_LOOP, WHILE_LOOP, DO_WHILE_LOOP -> in.loops.run(tree);
      case SWITCH ->
          select(tree, ((SwitchTree) tree).getExpression(), ((SwitchTree) tree).getCases());
      case LABELED_STATEMENT ->
          breakable(tree, exit -> run(((LabeledStatementTree) tree).getStatement()));
      case TRY -> attempt((TryTree) tree);
      case RETURN -> giveBack(((ReturnTree) tree).getExpression());
      case BREAK -> jump(((JCTree.JCBreak) tree).target, Value.NONE);
      case YIELD ->
          jump(((JCTree.JCYield) tree).target, in.evaluate(((YieldTree) tree).getValue()));
      case CONTINUE -> repeat(((JCTree.JCContinue) tree).target);
      case THROW -> {
        in.evaluate(((ThrowTree) tree).getExpression());
        in.heap.store = Store.DEAD;
      }
      case CLASS, INTERFACE, ENUM, RECORD -> in.entries.runLocal((ClassTree) tree, Value.NONE);
      default -> Syntax.children(tree).forEach(this::runAny);
    }
  }

  /** Runs a tree of any kind for its effects. */
  void runAny(Tree tree) {
    if (tree instanceof BindingPatternTree pattern) {
      in.declare(pattern.getVariable(), in.foreign(pattern.getVariable()));
    } else if (tree instanceof StatementTree statement) {
      run(statement);
    } else if (tree instanceof ExpressionTree expression) {
      in.evaluate(expression);
    } else {
      Syntax.children(tree).forEach(this::runAny);
    }
  }

  private void declare(VariableTree variable) {
    ExpressionTree initializer = variable.getInitializer();
    Set<Rule> rules = in.unit.suppressedOn(ASTHelpers.getSymbol(variable));
    in.declare(
        variable,
        initializer == null ? Value.NONE : in.waiving(rules, () -> in.evaluate(initializer)));
  }

  private void branch(IfTree first) {
    Store after = Store.DEAD;
    StatementTree rest = first;
    while (rest instanceof IfTree link) {
      Value.Branches verdict = in.conditions.test(link.getCondition());
      in.heap.store = verdict.yes();
      run(link.getThenStatement());
      after = after.join(in.heap.store);
      in.heap.store = verdict.no();
      rest = link.getElseStatement();
    }
    run(rest);
    in.heap.store = after.join(in.heap.store);
  }

  /** Runs a switch statement or expression, and returns what it yields. */
  Value select(Tree tree, ExpressionTree selector, List<? extends CaseTree> cases) {
    in.evaluate(selector);
    Store entry = in.heap.store;
    return breakable(
        tree,
        exit -> {
          boolean exhaustive = tree instanceof SwitchExpressionTree;
          in.heap.store = Store.DEAD;
          for (CaseTree arm : cases) {
            Store fallenThrough = in.heap.store;
            in.heap.store = entry;
            exhaustive |= enter(arm, selector);
            in.heap.store = fallenThrough.join(in.heap.store);
            // The compiler writes an arrow's body as statements too, with its yield or break.
            ((JCTree.JCCase) arm).stats.forEach(this::run);
          }
          in.heap.store = exhaustive ? in.heap.store : in.heap.store.join(entry);
        });
  }

  /** Runs the labels and the guard of a case, and says whether they make the switch exhaustive. */
  private boolean enter(CaseTree arm, ExpressionTree selector) {
    boolean exhaustive = false;
    for (CaseLabelTree label : arm.getLabels()) {
      exhaustive |= !(label instanceof ConstantCaseLabelTree);
      runAny(label);
    }
    if (arm.getGuard() != null) {
      in.evaluate(arm.getGuard());
    }
    if (!exhaustive && !arm.getExpressions().isEmpty()) {
      Value matched = Value.NONE;
      for (ExpressionTree label : arm.getExpressions()) {
        matched = Value.join(matched, in.evaluate(label));
      }
      Text constants = Text.from(matched);
      in.heap.store = in.conditions.narrow(selector, text -> constants);
    }
    return exhaustive;
  }

  /** Runs a statement that can be left by a jump, and returns what the jumps yield. */
  Value breakable(Tree statement, Consumer<Frame.Exit> body) {
    Frame.Exit exit = new Frame.Exit(statement);
    in.frame.exits.push(exit);
    body.accept(exit);
    in.frame.exits.pop();
    in.heap.store = exit.broken.join(in.heap.store);
    return exit.yielded;
  }

  private void jump(Tree target, Value yielded) {
    for (Frame.Exit exit : in.frame.exits) {
      if (exit.statement == target) {
        exit.broken = exit.broken.join(in.heap.store);
        exit.yielded = Value.join(exit.yielded, yielded);
      }
    }
    in.heap.store = Store.DEAD;
  }

  private void repeat(Tree target) {
    Tree loop = target;
    while (loop instanceof LabeledStatementTree labeled) {
      loop = labeled.getStatement();
    }
    for (Frame.Exit exit : in.frame.exits) {
      if (exit.statement == loop) {
        exit.continued = exit.continued.join(in.heap.store);
      }
    }
    in.heap.store = Store.DEAD;
  }

  private void attempt(TryTree tree) {
    Heap heap = in.heap;
    Store outer = heap.thrown;
    heap.thrown = heap.store;
    Map<Frame.Exit, List<Store>> jumps = new HashMap<>();
    if (tree.getFinallyBlock() != null && finallyDepth < MAX_FINALLY_DEPTH) {
      for (Frame.Exit exit : in.frame.exits) {
        jumps.put(exit, List.of(exit.broken, exit.continued));
        exit.broken = Store.DEAD;
        exit.continued = Store.DEAD;
      }
    }
    tree.getResources().forEach(this::runAny);
    run(tree.getBlock());
    Store normal = heap.store;
    Store thrown = heap.thrown;
    for (CatchTree handler : tree.getCatches()) {
      heap.store = thrown;
      in.declare(handler.getParameter(), in.foreign(handler.getParameter()));
      run(handler.getBlock());
      normal = normal.join(heap.store);
    }
    if (tree.getFinallyBlock() != null) {
      heap.store = heap.thrown;
      finallyDepth++;
      run(tree.getFinallyBlock());
      if (finallyDepth <= MAX_FINALLY_DEPTH) {
        jumps.forEach((exit, before) -> {
          exit.broken = passThrough(tree.getFinallyBlock(), before.get(0), exit.broken);
          exit.continued = passThrough(tree.getFinallyBlock(), before.get(1), exit.continued);
        });
        heap.store = normal;
        run(tree.getFinallyBlock());
      }
      finallyDepth--;
      normal = normal.isDead() ? normal : heap.store;
    }
    heap.store = normal;
    heap.thrown = outer.isDead() ? outer : outer.join(heap.thrown);
  }

  /** The store at a jump's target, given that new jumps to it have crossed a finally block. */
  private Store passThrough(BlockTree block, Store before, Store now) {
    in.heap.store = now;
    run(block);
    return before.join(in.heap.store);
  }

  /** Returns from the current frame with the value of an expression. */
  void giveBack(@Nullable ExpressionTree result) {
    Type type = result == null ? null : ASTHelpers.getType(result);
    if (result != null && type != null && type.hasTag(TypeTag.BOOLEAN)) {
      Value.Branches verdict = in.conditions.test(result);
      in.frame.returnedFalse = in.frame.returnedFalse.join(verdict.no());
      in.frame.result = Value.join(in.frame.result, Text.SAFE);
      in.heap.store = verdict.yes();
      leave(Value.NONE);
    } else {
      Value value = result == null ? Value.NONE : in.evaluate(result);
      if (result != null) {
        in.summaries.checkReturned(value, result);
      }
      leave(value);
    }
  }

  void leave(Value result) {
    in.frame.result = Value.join(in.frame.result, result);
    in.frame.returnedTrue = in.frame.returnedTrue.join(in.heap.store);
    in.heap.store = Store.DEAD;
  }
}
