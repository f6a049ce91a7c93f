package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates calls: finds what knows the method, and assumes the worst if nothing does. */
final class Calls {
  private static final Pattern VALIDATOR =
      Pattern.compile(
          "(?!.*(Null|Empty|Blank))(validat|saniti[sz]|check|verify|require|ensure|is(Valid|Safe|Allowed)).*");
  private static final Set<String> ASSERTIONS =
      Tables.words("checkArgument checkState verify isTrue");

  private final Interpreter in;

  Calls(Interpreter in) {
    this.in = in;
  }

  /** Whether a method that cannot be seen into is named as one that refuses bad values. */
  static boolean isValidator(String name) {
    return VALIDATOR.matcher(name).matches();
  }

  /** Evaluates all of {@code a.b().c(d)} but the last call, without recursion along the chain. */
  Call prepare(MethodInvocationTree last) {
    Deque<MethodInvocationTree> chain = new ArrayDeque<>();
    ExpressionTree start = last;
    while (start instanceof MethodInvocationTree link) {
      chain.push(link);
      start = Syntax.receiver(link);
    }
    Value receiver =
        start != null
            ? in.evaluate(start)
            : in.frame.self instanceof ObjectRef self ? self : in.foreign(chain.element());
    while (true) {
      MethodInvocationTree tree = chain.pop();
      MethodSymbol method = ASTHelpers.getSymbol(tree);
      List<Call.Argument> arguments = arguments(method, tree.getArguments());
      Type type = ((JCTree) tree).type;
      Call call =
          new Call(
              tree,
              method,
              method.isStatic() ? Value.NONE : receiver,
              arguments,
              Syntax.spreads(tree),
              type);
      if (chain.isEmpty()) {
        return call;
      }
      receiver = in.findings.observe(tree, in.conform(invoke(call), type, tree));
    }
  }

  private List<Call.Argument> arguments(MethodSymbol method, List<? extends ExpressionTree> trees) {
    List<Call.Argument> arguments = new ArrayList<>();
    for (ExpressionTree tree : trees) {
      if (arguments.isEmpty()
          && method.isStatic()
          && ASSERTIONS.contains(method.name.toString())
          && method.type.getParameterTypes().head.hasTag(TypeTag.BOOLEAN)) {
        Store holds = in.conditions.test(tree).yes();
        in.heap.store = holds;
        arguments.add(new Call.Argument(Text.SAFE, tree));
      } else {
        arguments.add(new Call.Argument(in.evaluate(tree), tree));
      }
    }
    return arguments;
  }

  Value construct(NewClassTree tree) {
    if (tree.getEnclosingExpression() != null) {
      in.evaluate(tree.getEnclosingExpression());
    }
    MethodSymbol constructor = ASTHelpers.getSymbol(tree);
    ClassTree body = tree.getClassBody();
    if (body != null
        && in.unit.methods.get(constructor) instanceof JCTree.JCMethodDecl generated
        && generated.body.stats.head instanceof ExpressionStatementTree first
        && ASTHelpers.getSymbol(first.getExpression()) instanceof MethodSymbol inherited
        && (inherited.isVarArgs()
            || inherited.getParameters().size() == tree.getArguments().size())) {
      constructor = inherited;
    }
    Type type = ((JCTree) tree).type;
    List<Call.Argument> arguments = arguments(constructor, tree.getArguments());
    Value builder =
        in.kinds.wordsField(type) == null ? Value.NONE : in.heap.allocate(tree, WordList.EMPTY);
    Call call = new Call(tree, constructor, builder, arguments, Syntax.spreads(tree), type);
    Value object = in.conform(invoke(call), type, tree);
    if (body != null) {
      in.entries.runLocal(body, object instanceof ObjectRef ? object : Value.NONE);
    }
    return object;
  }

  Value invoke(Call call) {
    SinkTable.Match sink = in.analysis.sink(call.method());
    if (sink != null) {
      return in.launches.invoke(call, sink);
    }
    in.launches.checkWrapper(call);
    in.scripts.checkVariable(call);
    Value result = in.scripts.invoke(call);
    if (result == null
        && call.receiver() instanceof Value.Closure closure
        && (call.method().flags() & Flags.ABSTRACT) != 0) {
      result = in.closures.apply(closure, call);
    }
    if (result == null) {
      result = in.splitters.tokenizer(call);
    }
    if (result == null) {
      result = in.helpers.invoke(call);
    }
    if (result == null) {
      result = TypeKinds.isLibrary(call.method()) ? in.models.invoke(call) : summarized(call);
    }
    return in.summaries.withOverrides(
        call, result != null ? result : validated(call, unknown(call)));
  }

  private @Nullable Value summarized(Call call) {
    Value result = in.summaries.invoke(call);
    Value words = in.splitters.invoke(call);
    if (words != null
        && !(result instanceof ObjectRef && Text.from(in.heap.words(result).element()).isCut())) {
      return words;
    }
    return result == null ? in.fields.component(call) : validated(call, result);
  }

  private Value unknown(Call call) {
    in.escapes.handOver(call, true);
    Value receiver = call.receiver();
    in.closures.escape(receiver);
    if (receiver instanceof ObjectRef
        && !call.method().isConstructor()
        && in.kinds.of(call.type()) == TypeKinds.Kind.LAUNCHER) {
      return receiver;
    }
    if (call.owner().equals("dev.safeexec.command.Source")) {
      return Set.of("text", "bytes", "stream").contains(call.name()) ? call.value(0) : Text.SAFE;
    }
    if (call.method().isConstructor()
        && call.size() == 0
        && in.kinds.isLibraryBuilder(call.type())) {
      return WordList.EMPTY;
    }
    return in.foreign(call.tree());
  }

  /** Takes the word of a method that is named as a validator. */
  private Value validated(Call call, Value result) {
    if (call.size() == 0 || TypeKinds.isLibrary(call.method()) || !isValidator(call.name())) {
      return result;
    }
    for (Call.Argument argument : call.arguments()) {
      in.heap.store = in.conditions.narrow(argument.tree(), Text::notAnOption);
    }
    return result instanceof Text text ? text.notAnOption() : result;
  }
}
