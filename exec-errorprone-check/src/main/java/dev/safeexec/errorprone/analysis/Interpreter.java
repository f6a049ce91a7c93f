package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Sets;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.index.SourceIndex;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.HeapObject;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a member, on abstract values. This class holds what the parts share.
 *
 * <p>It walks the syntax tree and not a control-flow graph: helpers and lambdas are run at each
 * call with the caller's values, and a graph for each method would cost more than all the rest.
 */
public final class Interpreter {
  public final Analysis analysis;
  public final TypeKinds kinds;
  final Solver solver;
  final Member member;
  final SourceIndex unit;
  public final Heap heap = new Heap();
  public final Findings findings = new Findings();

  final Statements statements = new Statements(this);
  public final Loops loops = new Loops(this);
  final Expressions expressions = new Expressions(this);
  final Conditions conditions = new Conditions(this);
  final Calls calls = new Calls(this);
  final MethodInliner helpers = new MethodInliner(this);
  public final Closures closures = new Closures(this);
  public final ListOperations sequences = new ListOperations(this);
  public final SinkChecks launches = new SinkChecks(this);
  public final Escapes escapes = new Escapes(this);
  public final EntryPoints entries = new EntryPoints(this);
  final SummaryCalls summaries = new SummaryCalls(this);
  final Arguments parameters = new Arguments(this);
  final OwnSplitters splitters = new OwnSplitters(this);
  final Tracer tracer = new Tracer(this);
  final ScriptOutputs scripts = new ScriptOutputs(this);
  final Fields fields;
  final CallModel models;

  public Frame frame = new Frame(null);

  /** The rules that are suppressed where execution stands. */
  public Set<Rule> waived = Set.of();

  Interpreter(Analysis analysis, Solver solver, Member member, long earlierSteps) {
    this.analysis = analysis;
    this.kinds = analysis.kinds;
    this.solver = solver;
    this.member = member;
    this.unit = member.file;
    this.expressions.steps = earlierSteps;
    this.fields = new Fields(this);
    this.models = analysis.models.apply(this);
  }

  Value evaluate(ExpressionTree tree) {
    return expressions.evaluate(tree);
  }

  /** The text of a call's argument. */
  public Text text(Call call, int index) {
    return heap.text(call.value(index));
  }

  /** Non-constant text that comes from a tree. */
  public Text foreign(Tree tree) {
    return Text.foreign(tree).waive(waived);
  }

  /**
   * A place as a step on the way to a sink.
   *
   * @param method the code that has the text there; null if it comes from a field
   * @param reader what gets the text; null if that is the method that the place calls
   */
  FlowStep step(Tree place, @Nullable Tree method, @Nullable String reader) {
    Symbol called = ASTHelpers.getSymbol(place);
    String target =
        reader != null
            ? reader
            : called instanceof MethodSymbol ? Syntax.title(called) : "a command";
    String giver =
        method == null
            ? "a field"
            : method instanceof MethodTree named
                ? Syntax.title(ASTHelpers.getSymbol(named))
                : "a function";
    return unit.step(place, giver + " passes it to " + target);
  }

  /** Gives a value the form that its type calls for: harmless, or an object that can change. */
  Value conform(Value value, @Nullable Type type, Tree site) {
    TypeKinds.Kind kind = kinds.of(type);
    if (kind == TypeKinds.Kind.SAFE) {
      return value instanceof Text text && text.isConstant() ? text : Text.SAFE;
    }
    if (type == null
        || kind == TypeKinds.Kind.TEXT
        || !(value instanceof Text || value instanceof WordList)) {
      return value;
    }
    if (kind == TypeKinds.Kind.BUFFER) {
      return heap.allocate(site, Text.from(value));
    }
    // The words of a builder from elsewhere were checked where they were added.
    boolean harmless =
        value instanceof Text && (kinds.isLibraryBuilder(type) || kinds.holdsSafeElements(type));
    ObjectRef ref = heap.allocate(site, WordList.from(harmless ? Text.SAFE : value));
    return type.hasTag(TypeTag.ARRAY) ? ref.asFixed() : ref;
  }

  /** Gives a new local variable or parameter its value, and returns what it now holds. */
  public Value declare(VariableTree variable, Value value) {
    VarSymbol symbol = ASTHelpers.getSymbol(variable);
    Value held = suppress(conform(value, symbol.type, variable), symbol);
    heap.set(frame.declare(symbol, heap), held);
    return held;
  }

  /** A value as it is once a declaration with {@code @SuppressWarnings} has vouched for it. */
  Value suppress(Value value, Symbol declaration) {
    Set<Rule> rules = unit.suppressedOn(declaration);
    if (!rules.isEmpty() && value instanceof ObjectRef ref) {
      for (HeapObject cell : ref.cells()) {
        cell.waived = Sets.immutableEnumSet(Sets.union(cell.waived, rules));
        heap.write(cell, heap.read(cell));
      }
      return ref;
    }
    return Value.waive(value, rules);
  }

  /** Runs code with more rules suppressed. */
  <T> T waiving(Set<Rule> rules, Supplier<T> code) {
    Set<Rule> outer = waived;
    waived = outer.containsAll(rules) ? outer : Sets.immutableEnumSet(Sets.union(outer, rules));
    T result = code.get();
    waived = outer;
    return result;
  }

  /** Runs code in a frame, and carries on from wherever it returns. */
  Value within(Frame inner, Runnable code) {
    Frame outer = frame;
    frame = inner;
    code.run();
    statements.leave(Value.NONE);
    heap.store = inner.returnedTrue.join(inner.returnedFalse);
    frame = outer;
    return inner.result;
  }
}
