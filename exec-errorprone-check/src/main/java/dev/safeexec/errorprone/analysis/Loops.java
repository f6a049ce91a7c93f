package dev.safeexec.errorprone.analysis;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.Origins;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs code that repeats, until no more variables become non-constant. */
public final class Loops {
  private static final int MAX_PASSES = 8;

  /** A loop nested deeper than this gets one pass, so that nesting does not multiply the work. */
  private static final int MAX_DEPTH = 5;

  private static final int MAX_UNROLLED = 16;

  private final Interpreter in;
  private int depth;

  Loops(Interpreter in) {
    this.in = in;
  }

  public boolean isRepeating() {
    return depth > 0;
  }

  /** Runs code that evaluates one body several times, and so counts as a loop. */
  public <T> T nested(Supplier<T> code) {
    depth++;
    T result = code.get();
    depth--;
    return result;
  }

  void run(StatementTree loop) {
    in.statements.breakable(
        loop,
        exit -> {
          if (loop instanceof EnhancedForLoopTree each) {
            Value all = in.evaluate(each.getExpression());
            forEach(
                in.heap.words(all instanceof Text characters ? characters.part() : all),
                loop,
                element -> {
                  in.declare(each.getVariable(), element);
                  body(each.getStatement(), exit);
                });
            return;
          }
          if (loop instanceof ForLoopTree counted) {
            counted.getInitializer().forEach(in.statements::run);
          }
          if (repeat(loop, () -> pass(loop, exit))) {
            // Each way out has been taken in the settled state.
            in.heap.store = Store.DEAD;
          }
        });
  }

  private void pass(StatementTree loop, Frame.Exit exit) {
    if (loop instanceof ForLoopTree counted) {
      require(counted.getCondition(), exit);
      body(counted.getStatement(), exit);
      counted.getUpdate().forEach(in.statements::run);
    } else if (loop instanceof WhileLoopTree guarded) {
      require(guarded.getCondition(), exit);
      body(guarded.getStatement(), exit);
    } else if (loop instanceof DoWhileLoopTree atLeastOnce) {
      body(atLeastOnce.getStatement(), exit);
      require(atLeastOnce.getCondition(), exit);
    }
  }

  private void require(@Nullable ExpressionTree condition, Frame.Exit exit) {
    if (condition != null) {
      Value.Branches verdict = in.conditions.test(condition);
      exit.broken = exit.broken.join(verdict.no());
      in.heap.store = verdict.yes();
    }
  }

  private void body(StatementTree body, Frame.Exit exit) {
    in.statements.run(body);
    in.heap.store = in.heap.store.join(exit.continued);
    exit.continued = Store.DEAD;
  }

  /**
   * Runs code for each element: in order if there are few, so that a copied argv keeps its form.
   */
  public void forEach(WordList elements, Tree loop, Consumer<Value> code) {
    List<List<Word>> sequences =
        depth < 2 && elements.hasAtMost(MAX_UNROLLED) ? elements.sequences() : List.of();
    if (sequences.size() != 1 || elements == WordList.EMPTY) {
      repeat(loop, () -> code.accept(elements.element()));
      return;
    }
    for (Word word : sequences.get(0)) {
      if (word.count() == Word.Count.ONE) {
        depth++;
        code.accept(word.value());
        depth--;
      } else {
        repeat(loop, () -> code.accept(word.value()));
      }
    }
  }

  /** Runs code any number of times, or none. Returns whether the last pass brought nothing new. */
  private boolean repeat(Tree loop, Runnable code) {
    Heap heap = in.heap;
    depth++;
    int limit = depth > MAX_DEPTH ? 1 : MAX_PASSES;
    boolean settled = false;
    for (int pass = 1; pass <= limit && !settled; pass++) {
      Store before = heap.store;
      code.run();
      heap.store = before.join(heap.store);
      List<Integer> changed = heap.store.changedSince(before);
      boolean spreading =
          changed.stream().anyMatch(slot -> !taint(before, slot).covers(taint(heap.store, slot)));
      settled = changed.isEmpty() || (pass > 1 && !spreading);
      if (spreading && pass >= limit - 1) {
        giveUp(loop);
      }
    }
    depth--;
    return settled;
  }

  /** Makes every variable that a loop assigns non-constant. */
  private void giveUp(Tree loop) {
    Deque<Tree> todo = new ArrayDeque<>(List.of(loop));
    while (!todo.isEmpty()) {
      Tree tree = todo.pop();
      List<Tree> children = Syntax.children(tree);
      todo.addAll(children);
      if (tree instanceof AssignmentTree || tree instanceof CompoundAssignmentTree) {
        VarSymbol variable = Syntax.local(children.get(0));
        Integer slot = variable == null ? null : in.frame.slotOf(variable);
        Value held = slot == null ? null : in.heap.store.get(slot);
        if (slot != null && held != null) {
          in.heap.set(slot, Value.join(held, in.foreign(children.get(0))));
        }
      }
    }
  }

  private static Origins taint(Store store, int slot) {
    Value value = Objects.requireNonNull(store.get(slot));
    return Text.from(Heap.peek(value, store)).origins();
  }
}
