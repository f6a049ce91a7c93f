package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Lists;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs lambdas and method references: where they are applied, or else with unknown arguments. */
public final class Closures {
  private final Interpreter in;

  /** Closures that have not run yet, with the store in which they were made. */
  private final Map<Value.Closure, Store> waiting = new LinkedHashMap<>();

  private final Set<Tree> running = new HashSet<>();

  Closures(Interpreter in) {
    this.in = in;
  }

  public Value create(ExpressionTree tree) {
    Value receiver =
        tree instanceof MemberReferenceTree reference
            ? in.evaluate(reference.getQualifierExpression())
            : Value.NONE;
    Value.Closure closure = new Value.Closure(tree, in.frame, receiver, in.waived);
    if (!running.contains(tree)) {
      waiting.put(closure, in.heap.store);
    }
    return closure;
  }

  /** Applies a function. One that cannot be seen into gives a non-constant result. */
  public Value apply(Value function, List<Value> arguments) {
    if (!(function instanceof Value.Closure closure)) {
      return Text.from(in.heap.snapshot(function)).mix(Text.SAFE);
    }
    if (in.expressions.depth > MethodInliner.MAX_NESTING || !running.add(closure.tree())) {
      return in.foreign(closure.tree());
    }
    waiting.remove(closure);
    Store before = in.heap.store;
    Value result =
        in.waiving(
            closure.waived(),
            () ->
                closure.tree() instanceof LambdaExpressionTree lambda
                    ? run(lambda, closure.frame(), arguments)
                    : follow((MemberReferenceTree) closure.tree(), closure.receiver(), arguments));
    in.heap.store = in.heap.store.isDead() ? before : in.heap.store;
    running.remove(closure.tree());
    return result;
  }

  /** Applies a function at a call that names its method. */
  Value apply(Value.Closure closure, Call call) {
    List<? extends VariableTree> parameters =
        closure.tree() instanceof LambdaExpressionTree lambda ? lambda.getParameters() : List.of();
    List<Value> arguments =
        in.parameters.handedTo(
            closure.tree(),
            parameters,
            Lists.transform(call.arguments(), Call.Argument::value),
            call.tree());
    return Arguments.returnedFrom(call.tree(), apply(closure, arguments));
  }

  private @Nullable MethodSymbol implemented(ExpressionTree function) {
    Type type = ((JCTree) function).type;
    return in.analysis.types.isFunctionalInterface(type)
        ? (MethodSymbol) in.analysis.types.findDescriptorSymbol(type.tsym)
        : null;
  }

  /** What code out of sight may pass to a function. */
  private List<Value> unknownArguments(ExpressionTree function) {
    MethodSymbol method = implemented(function);
    if (method == null) {
      return List.of();
    }
    return in.parameters.callback(
        function instanceof LambdaExpressionTree lambda
            ? lambda.getParameters()
            : Collections.nCopies(method.getParameters().size(), function),
        method);
  }

  private Value run(LambdaExpressionTree lambda, Frame captured, List<Value> arguments) {

    Frame frame = new Frame(captured);
    frame.self = captured.self;
    return in.within(
        frame,
        () -> {
          in.parameters.bind(lambda.getParameters(), arguments, implemented(lambda));
          if (lambda.getBody() instanceof ExpressionTree expression) {
            in.statements.giveBack(expression);
          } else {
            in.statements.run((StatementTree) lambda.getBody());
          }
        });
  }

  private Value follow(MemberReferenceTree tree, Value bound, List<Value> given) {
    JCTree.JCMemberReference reference = (JCTree.JCMemberReference) tree;
    Type descriptor = reference.getDescriptorType(in.analysis.types);
    List<Call.Argument> arguments = new ArrayList<>();
    for (Type type : descriptor.getParameterTypes()) {
      Value value =
          arguments.size() < given.size() ? given.get(arguments.size()) : in.foreign(tree);
      arguments.add(new Call.Argument(in.conform(value, type, tree), tree));
    }
    if (reference.kind == JCTree.JCMemberReference.ReferenceKind.ARRAY_CTOR) {
      return WordList.EMPTY;
    }
    Value receiver = reference.kind.isUnbound() ? arguments.remove(0).value() : bound;
    MethodSymbol method = ASTHelpers.getSymbol(tree);
    Type type = method.isConstructor() ? reference.expr.type : method.getReturnType();
    Call call = new Call(tree, method, receiver, arguments, reference.varargsElement != null, type);
    return in.conform(in.calls.invoke(call), type, tree);
  }

  /** Runs a closure as code out of sight might: any number of times, with any arguments. */
  public void escape(Value value) {
    if (value instanceof Value.Closure closure) {
      Store before = in.heap.store;
      in.escapes.release(apply(closure, unknownArguments(closure.tree())), closure.tree());
      in.heap.store = before.join(in.heap.store);
    }
  }

  /** Runs the closures that nothing has applied. */
  void finish() {
    Store end = in.heap.store;
    while (!waiting.isEmpty()) {
      Value.Closure closure = waiting.keySet().iterator().next();
      in.heap.store = Objects.requireNonNull(waiting.remove(closure));
      escape(closure);
    }
    in.heap.store = end;
  }
}
