package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Iterables;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.List;

/** Evaluates expressions. */
public final class Expressions {
  private final Interpreter in;

  /** How many expressions have been evaluated, and how many are being evaluated now. */
  public long steps;

  public int depth;

  Expressions(Interpreter in) {
    this.in = in;
  }

  Value evaluate(ExpressionTree tree) {
    String constant = Syntax.constant(tree);
    if (constant != null) {
      return Text.of(constant);
    }
    steps++;
    depth++;
    Value value = in.conform(compute(tree), ASTHelpers.getType(tree), tree);
    depth--;
    return in.findings.observe(tree, value instanceof Text text ? withProgram(text, tree) : value);
  }

  /** A path that is configured, in a variable that is named for a program, may be that program. */
  private Text withProgram(Text text, ExpressionTree tree) {
    Symbol symbol =
        text.isConstant() || !Iterables.any(text.shapes(), Shapes::isUnknown)
            ? null
            : ASTHelpers.getSymbol(tree);
    String program = symbol == null ? null : in.solver.hints.programNamedBy(symbol.name);
    return program == null ? text : text.or(Text.of(program));
  }

  private Value compute(ExpressionTree tree) {
    return switch (tree.getKind()) {
      case IDENTIFIER, MEMBER_SELECT -> read(tree);
      case METHOD_INVOCATION -> in.calls.invoke(in.calls.prepare((MethodInvocationTree) tree));
      case NEW_CLASS -> in.calls.construct((NewClassTree) tree);
      case NEW_ARRAY -> in.sequences.newArray((NewArrayTree) tree);
      case ARRAY_ACCESS -> element((ArrayAccessTree) tree);
      case PLUS -> sum((BinaryTree) tree);
      case ASSIGNMENT ->
          assign(
              ((AssignmentTree) tree).getVariable(),
              evaluate(((AssignmentTree) tree).getExpression()),
              tree);
      case PLUS_ASSIGNMENT -> extend((CompoundAssignmentTree) tree);
      case CONDITIONAL_EXPRESSION -> choose(tree);
      case CONDITIONAL_AND, CONDITIONAL_OR -> {
        Value.Branches verdict = in.conditions.test(tree);
        in.heap.store = verdict.yes().join(verdict.no());
        yield Text.SAFE;
      }
      case SWITCH_EXPRESSION ->
          in.statements.select(
              tree,
              ((SwitchExpressionTree) tree).getExpression(),
              ((SwitchExpressionTree) tree).getCases());
      case PARENTHESIZED -> evaluate(Syntax.unwrap(tree));
      case TYPE_CAST -> cast((TypeCastTree) tree);
      case INSTANCE_OF -> bind((InstanceOfTree) tree);
      case LAMBDA_EXPRESSION, MEMBER_REFERENCE -> in.closures.create(tree);
      case NULL_LITERAL -> Value.NONE;
      case ANNOTATION, TYPE_ANNOTATION -> Text.SAFE;
      default -> {
        List<? extends Tree> parts =
            tree instanceof BinaryTree chain ? Syntax.operands(chain) : Syntax.children(tree);
        parts.forEach(in.statements::runAny);
        yield in.foreign(tree);
      }
    };
  }

  private Value read(ExpressionTree tree) {
    if (!(ASTHelpers.getSymbol(tree) instanceof VarSymbol variable)) {
      return Value.NONE;
    }
    Value object = objectOf(tree);
    if ((variable.name.contentEquals("this") || variable.name.contentEquals("super"))
        && !(in.frame.self instanceof Value.None)) {
      return in.frame.self;
    }
    if (variable.getKind().isField()) {
      return in.fields.read(variable, object, tree);
    }
    Integer slot = in.frame.slotOf(variable);
    Value value = slot == null ? null : in.heap.store.get(slot);
    return value == null ? in.foreign(tree) : value;
  }

  /** The object whose field a name means. */
  private Value objectOf(ExpressionTree name) {
    return name instanceof MemberSelectTree select
        ? evaluate(select.getExpression())
        : in.frame.self;
  }

  private Value element(ArrayAccessTree access) {
    Value array = evaluate(access.getExpression());
    evaluate(access.getIndex());
    return in.sequences.get(array, access.getIndex());
  }

  private Value sum(BinaryTree chain) {
    Text text = Text.EMPTY;
    for (ExpressionTree operand : Syntax.operands(chain)) {
      text = text.plus(in.heap.text(evaluate(operand)));
    }
    return in.kinds.isString(ASTHelpers.getType(chain)) ? text : Text.SAFE;
  }

  private Value extend(CompoundAssignmentTree tree) {
    Text start = in.heap.text(evaluate(tree.getVariable()));
    Text whole = start.plus(in.heap.text(evaluate(tree.getExpression())));
    return assign(tree.getVariable(), whole, tree);
  }

  private Value assign(ExpressionTree target, Value assigned, ExpressionTree tree) {
    Type type = ASTHelpers.getType(target);
    Value value =
        in.kinds.of(type) == TypeKinds.Kind.SAFE ? Text.SAFE : in.conform(assigned, type, tree);
    ExpressionTree place = Syntax.unwrap(target);
    if (place instanceof ArrayAccessTree access) {
      Value array = evaluate(access.getExpression());
      evaluate(access.getIndex());
      if (array instanceof Text characters && Syntax.local(access.getExpression()) != null) {
        assign(access.getExpression(), characters.mix(in.foreign(tree)), tree);
      }
      in.sequences.set(array, access.getIndex(), in.sequences.word(value, tree, null));
    } else if (ASTHelpers.getSymbol(place) instanceof VarSymbol variable) {
      Integer slot = in.frame.slotOf(variable);
      if (slot != null) {
        in.heap.set(slot, in.suppress(value, variable));
      } else if (variable.getKind().isField()) {
        in.fields.write(variable, objectOf(place), value, tree);
      }
    }
    return value;
  }

  private Value choose(ExpressionTree first) {
    Store after = Store.DEAD;
    Value result = Value.NONE;
    ExpressionTree rest = first;
    while (rest instanceof ConditionalExpressionTree link) {
      Value.Branches verdict = in.conditions.test(link.getCondition());
      in.heap.store = verdict.yes();
      result = Value.join(result, evaluate(link.getTrueExpression()));
      after = after.join(in.heap.store);
      in.heap.store = verdict.no();
      rest = link.getFalseExpression();
    }
    result = Value.join(result, evaluate(rest));
    in.heap.store = after.join(in.heap.store);
    return result;
  }

  private Value cast(TypeCastTree cast) {
    Value value = evaluate(cast.getExpression());
    // A number is harmless as digits, but it can be any character.
    boolean toCharacter = ((JCTree) cast).type.hasTag(TypeTag.CHAR);
    return toCharacter ? in.foreign(cast) : value;
  }

  private Value bind(InstanceOfTree test) {
    Value value = evaluate(test.getExpression());
    if (test.getPattern() instanceof BindingPatternTree pattern) {
      in.declare(pattern.getVariable(), value);
    }
    return Text.SAFE;
  }
}
