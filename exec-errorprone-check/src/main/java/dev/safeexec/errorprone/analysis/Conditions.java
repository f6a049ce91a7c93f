package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Iterables;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions, and learns from those that compare or validate a variable. */
final class Conditions {
  private static final Text ANY_OPTION = Text.of("-");

  private final Interpreter in;

  Conditions(Interpreter in) {
    this.in = in;
  }

  /** Evaluates a condition, and returns what holds if it is true and if it is false. */
  Value.Branches test(ExpressionTree condition) {
    Heap heap = in.heap;
    ExpressionTree tree = Syntax.unwrap(condition);
    if (tree instanceof LiteralTree literal) {
      boolean yes = Boolean.TRUE.equals(literal.getValue());
      return new Value.Branches(yes ? heap.store : Store.DEAD, yes ? Store.DEAD : heap.store);
    }
    return switch (tree.getKind()) {
      case LOGICAL_COMPLEMENT -> not(test(((UnaryTree) tree).getExpression()));
      case CONDITIONAL_AND -> all(Syntax.operands((BinaryTree) tree), this::test);
      case CONDITIONAL_OR ->
          not(all(Syntax.operands((BinaryTree) tree), operand -> not(test(operand))));
      case METHOD_INVOCATION -> {
        Call call = in.calls.prepare((MethodInvocationTree) tree);
        yield in.calls.invoke(call) instanceof Value.Branches verdict ? verdict : learn(call);
      }
      case EQUAL_TO -> compare((BinaryTree) tree);
      case NOT_EQUAL_TO -> not(compare((BinaryTree) tree));
      default -> {
        in.evaluate(tree);
        yield new Value.Branches(heap.store, heap.store);
      }
    };
  }

  private Value.Branches all(
      List<ExpressionTree> operands, Function<ExpressionTree, Value.Branches> test) {
    Store no = Store.DEAD;
    for (ExpressionTree operand : operands) {
      Value.Branches verdict = test.apply(operand);
      no = no.join(verdict.no());
      in.heap.store = verdict.yes();
    }
    return new Value.Branches(in.heap.store, no);
  }

  private static Value.Branches not(Value.Branches verdict) {
    return new Value.Branches(verdict.no(), verdict.yes());
  }

  /** Learns from {@code value.charAt(0) == '-'} and from {@code value == null}. */
  private Value.Branches compare(BinaryTree comparison) {
    in.evaluate(comparison);
    Store now = in.heap.store;
    if (comparison.getRightOperand().getKind() == Tree.Kind.NULL_LITERAL) {
      return new Value.Branches(narrow(comparison.getLeftOperand(), Text::notAnOption), now);
    }
    if (comparison.getLeftOperand() instanceof MethodInvocationTree call
        && Syntax.nameOf(call).equals("charAt")
        && "0".equals(Syntax.constant(call.getArguments().get(0)))
        && "-".equals(Syntax.constant(comparison.getRightOperand()))) {
      return new Value.Branches(now, narrow(Syntax.receiver(call), Text::notAnOption));
    }
    return new Value.Branches(now, now);
  }

  private Value.Branches learn(Call call) {
    Store now = in.heap.store;
    ExpressionTree subject = Syntax.receiver((MethodInvocationTree) call.tree());
    ExpressionTree last = call.size() == 0 ? null : call.expression(call.size() - 1);
    Value receiver = in.heap.snapshot(call.receiver());
    Text argument = Text.from(Heap.peek(call.value(0), now));
    if (!TypeKinds.isLibrary(call.method())) {
      boolean validates = Calls.isValidator(call.name());
      return new Value.Branches(validates ? narrow(last, Text::notAnOption) : now, now);
    }
    Store yes = now;
    Store no = now;
    switch (call.name()) {
      case "equals", "equalsIgnoreCase", "contentEquals" -> {
        if (call.size() == 1 && argument.isConstant()) {
          yes = narrow(subject, text -> argument);
        } else if (receiver instanceof Text constant
            && constant.isConstant()
            && !call.method().isStatic()) {
          yes = narrow(last, text -> constant);
        }
      }
      case "contains", "containsKey" -> {
        if (receiver instanceof WordList allowed
            && Value.keyOf(allowed.element()) instanceof Text constants
            && constants.isConstant()) {
          yes = narrow(last, text -> constants);
        }
      }
      case "isEmpty", "isBlank", "isAbsolute" -> yes = narrow(subject, Text::notAnOption);
      case "startsWith" -> {
        if (argument.equals(ANY_OPTION)) {
          no = narrow(subject, Text::notAnOption);
        } else if (!argument.origins().has(Rule.OPTION)
            && argument.shapes().stream()
                .noneMatch(shape -> shape.isEmpty() || shape.startsWith("-"))) {
          yes = narrow(subject, Text::notAnOption);
        }
      }
      case "matches" -> {
        if (receiver instanceof Value.Pair matcher
            && definition(subject) instanceof MethodInvocationTree maker) {
          yes = matching(Iterables.getFirst(maker.getArguments(), null), Text.from(matcher.key()));
        } else {
          yes = matching(call.method().isStatic() ? last : subject, argument);
        }
      }
      default -> {}
    }
    return new Value.Branches(yes, no);
  }

  /** The initializer of a local variable that never changes, or else the expression itself. */
  private @Nullable ExpressionTree definition(@Nullable ExpressionTree expression) {
    VarSymbol local = Syntax.local(expression);
    VariableTree declaration =
        local != null && !in.unit.assigned.contains(local) ? in.unit.variables.get(local) : null;
    return declaration == null ? expression : declaration.getInitializer();
  }

  /** The store in which a variable matches a regular expression. */
  @SuppressWarnings("JdkObsolete") // Only hitEnd says whether more input could match.
  private Store matching(@Nullable ExpressionTree variable, Text regex) {
    String source = regex.exact();
    try {
      // If the engine rejects "-" without wanting more input, no match starts with a dash.
      Matcher dash = Pattern.compile(source == null ? ".*" : source).matcher("-");
      boolean refusesDash = !dash.matches() && !dash.hitEnd();
      return refusesDash ? narrow(variable, Text::notAnOption) : in.heap.store;
    } catch (PatternSyntaxException e) {
      return in.heap.store;
    }
  }

  /** The current store, with more known about an expression if it is a variable that holds text. */
  Store narrow(@Nullable ExpressionTree expression, UnaryOperator<Text> knowledge) {
    Store now = in.heap.store;
    VarSymbol variable = Syntax.local(expression);
    Integer slot = variable == null ? null : in.frame.slotOf(variable);
    return slot != null && now.get(slot) instanceof Text text && !text.isConstant()
        ? now.put(slot, knowledge.apply(text))
        : now;
  }
}
