package dev.safeexec.errorprone.analysis;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.index.Visibility;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.summaries.Summary;
import dev.safeexec.errorprone.summaries.Template;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Origins;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Evaluates calls and fields whose code is not run here, from their summaries. */
final class SummaryCalls {
  private final Interpreter in;

  SummaryCalls(Interpreter in) {
    this.in = in;
  }

  private SummaryTable.Merged of(Symbol member) {
    return in.solver.summaries.read(in.solver.index.key(member), in.member);
  }

  /** Checks a call's arguments, and returns its result; null if the summaries do not give one. */
  @Nullable Value invoke(Call call) {
    SummaryTable.Merged known = of(call.method());
    boolean pending = in.solver.isPending(call.method().baseSymbol());
    if (!pending
        && known.sinks().isEmpty()
        && known.argvs().isEmpty()
        && known.effects().isEmpty()) {
      return null;
    }
    Map<Integer, Value> arguments = new HashMap<>(Map.of(Parameter.RECEIVER, call.receiver()));
    Set<Integer> builders = new HashSet<>();
    for (Value value : in.helpers.parameters(call)) {
      int parameter = arguments.size() - 1;
      arguments.put(parameter, value);
      if (in.kinds.isLibraryBuilder(call.parameterType(parameter))) {
        builders.add(parameter);
      }
    }
    Substitution substitution = new Substitution(in, call.tree(), arguments, builders);
    known
        .sinks()
        .forEach(
            sink -> check(sink, arguments.getOrDefault(sink.parameter(), Value.NONE), call.tree()));
    for (Summary.Argv argv : known.argvs()) {
      in.launches.read(
          WordList.from(substitution.content(argv.words())),
          call.tree(),
          argv.launched(),
          argv.steps());
    }
    List<Summary.Effect> effects = pending ? List.of(Summary.Effect.NONE) : known.effects();
    return effects.isEmpty() ? null : apply(effects, call, arguments, substitution);
  }

  /** Whether nothing shows what a method does with its strings. */
  boolean isOpaque(MethodSymbol method) {
    return !TypeKinds.isLibrary(method)
        && !in.unit.methods.containsKey(method)
        && in.analysis.wrappers.parameters(method).isEmpty()
        && of(method).sinks().isEmpty()
        && of(method).argvs().isEmpty();
  }

  private void check(SinkPath sink, Value argument, Tree site) {
    Value content = Value.waive(Heap.peek(argument, in.heap.store), in.waived);
    if (sink.takes() == SinkPath.Takes.WORDS) {
      in.tracer.checkWords(content, site, sink.steps());
    } else {
      in.tracer.report(
          new Finding(sink.rule(), site, site, sink.reader(), sink.remedy(), null, sink.steps()),
          Substitution.line(content),
          sink.takes());
    }
  }

  private Value apply(
      List<Summary.Effect> effects,
      Call call,
      Map<Integer, Value> arguments,
      Substitution substitution) {
    boolean open = effects.stream().allMatch(Summary.Effect::override) || mayBeOverridden(call);
    in.escapes.handOver(call, false);
    Value result = Value.NONE;
    Map<Integer, Value> changes = new TreeMap<>();
    for (Summary.Effect effect : effects) {
      result =
          effect.result() == null
              ? result
              : Value.join(result, substitution.value(effect.result()));
      effect
          .changes()
          .forEach((parameter, content) ->
              changes.merge(parameter, substitution.content(content), Value::join));
    }
    changes.forEach((parameter, content) ->
        in.sequences.replace(arguments.getOrDefault(parameter, Value.NONE), content));
    if (call.method().isConstructor()) {
      return call.tree() instanceof MethodInvocationTree || call.receiver() instanceof ObjectRef
          ? call.receiver()
          : in.foreign(call.tree());
    }
    if (open) {
      in.escapes.handOver(call, true);
      boolean builder =
          in.kinds.of(call.type()) == TypeKinds.Kind.LAUNCHER && result instanceof ObjectRef;
      return builder ? result : Value.join(result, in.foreign(call.tree()));
    }
    return call.type().isPrimitiveOrVoid() ? checks(effects.get(0), call, result) : result;
  }

  private boolean mayBeOverridden(Call call) {
    Symbol owner = call.method().owner;
    boolean exact =
        call.tree() instanceof MethodInvocationTree invocation
            && Syntax.receiver(invocation) instanceof IdentifierTree name
            && name.getName().contentEquals("super");
    return !exact
        && Visibility.isOverridable(call.method())
        && (owner.isInterface()
            || Visibility.isPublic(owner)
            || in.solver.summaries.isExtended(owner));
  }

  /** Learns that the arguments which a method has tested start with no dash. */
  private Value checks(Summary.Effect effect, Call call, Value result) {
    Store start = in.heap.store;
    Store no = narrowed(effect.checkedIfFalse(), call);
    in.heap.store = start;
    Store yes = narrowed(effect.checkedIfTrue(), call);
    if (!call.type().hasTag(TypeTag.BOOLEAN)) {
      return result;
    }
    in.heap.store = start;
    return yes == start && no == start ? result : new Value.Branches(yes, no);
  }

  private Store narrowed(Set<Integer> parameters, Call call) {
    for (int parameter : parameters) {
      in.heap.store = in.conditions.narrow(call.expression(parameter), Text::notAnOption);
    }
    return in.heap.store;
  }

  /** Marks a command that subclasses supply, so that they learn where it is run. */
  Value withOverrides(Call call, Value result) {
    if (!(result instanceof Text text)
        || text.isConstant()
        || !in.kinds.isString(call.type())
        || TypeKinds.isLibrary(call.method())
        || !Visibility.isOverridable(call.method())
        || !CommandNames.isCommand(call.name())) {
      return result;
    }
    Parameter overrides =
        new Parameter(
            List.of(in.solver.index.key(call.method())),
            Parameter.OVERRIDES,
            "",
            true,
            Parameter.Via.FIELD);
    Origin origin =
        Origin.of(call.tree(), overrides).without(Set.of(Rule.OPTION)).without(in.waived);
    return new Text(text.shapes(), text.origins().and(Origins.of(origin)));
  }

  /** Checks what the running method returns, if it overrides one whose result is run. */
  void checkReturned(Value result, ExpressionTree site) {
    MethodSymbol method = in.frame.method;
    if (result instanceof Text text
        && !text.isConstant()
        && in.helpers.isInEntry()
        && method != null
        && CommandNames.isCommand(method.name.toString())) {
      in.solver.index.overriddenBy(method).stream()
          .flatMap(parent -> of(parent).sinks().stream())
          .filter(sink -> sink.parameter() == Parameter.OVERRIDES)
          .forEach(sink -> check(sink, text, site));
    }
  }

  /** What a field of another file holds. */
  Value read(VarSymbol field, Tree use) {
    List<Summary.Effect> effects = TypeKinds.isLibrary(field) ? List.of() : of(field).effects();
    if (effects.isEmpty()) {
      return in.solver.isPending(field) ? Value.NONE : in.foreign(use);
    }
    Template content = effects.get(0).result();
    return content == null
        ? Value.NONE
        : new Substitution(in, use, Map.of(), Set.of()).value(content);
  }

  /** Checks what is put in a field of another file. */
  void assign(VarSymbol field, Value value, Tree site) {
    of(field).sinks().stream()
        .filter(sink -> sink.parameter() == 0)
        .forEach(sink -> check(sink, value, site));
  }

  /** Reports the cut words in the running member's result, if some caller runs them. */
  void checkResult(String key, Value content) {
    if (content instanceof WordList) {
      Value own =
          Value.map(
              content,
              text ->
                  text.trace(origin -> origin.isArgument() ? origin.without(Rule.ALL) : origin));
      for (SinkPath sink : in.solver.summaries.read(key, in.member).sinks()) {
        if (sink.parameter() == Parameter.RESULT) {
          in.tracer.checkWords(own, in.member.tree, sink.steps());
        }
      }
    }
  }
}
