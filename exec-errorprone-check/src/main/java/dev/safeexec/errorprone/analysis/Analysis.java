package dev.safeexec.errorprone.analysis;

import com.google.errorprone.VisitorState;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.api.JavacTrees;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Types;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.sinks.DeclaredWrappers;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.sinks.TypeKinds;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The analysis that the checks share. One instance serves a compilation. */
public final class Analysis {
  public final TypeKinds kinds;
  public final DeclaredWrappers wrappers;
  public final Types types;
  final Function<Interpreter, CallModel> models;
  final JavacTrees trees;
  final Map<MethodSymbol, CommandHints.Hint> clues = new HashMap<>();

  private final SinkTable sinks = new SinkTable();
  private final Map<MethodSymbol, Optional<SinkTable.Match>> matches = new HashMap<>();
  private @Nullable CompilationUnitTree latest;
  private Findings findings = new Findings();

  private Analysis(VisitorState state, Function<Interpreter, CallModel> models) {
    this.models = models;
    types = state.getTypes();
    trees = JavacTrees.instance(state.context);
    kinds = new TypeKinds(types, sinks.builders());
    wrappers = new DeclaredWrappers(state.errorProneOptions().getFlags(), types, kinds);
  }

  public static Analysis of(VisitorState state, Function<Interpreter, CallModel> models) {
    Analysis analysis = state.context.get(Analysis.class);
    if (analysis == null) {
      analysis = new Analysis(state, models);
      state.context.put(Analysis.class, analysis);
    }
    return analysis;
  }

  public Findings findings(CompilationUnitTree tree) {
    if (tree != latest) {
      latest = tree;
      CommandHints found = new CommandHints(this);
      SourceIndex unit = new SourceIndex(tree, found);
      findings = found.suggestCommands() ? analyse(unit) : new Findings();
    }
    return findings;
  }

  /** Runs the unit until what its fields may hold has settled. */
  private Findings analyse(SourceIndex unit) {
    FieldValues fields = new FieldValues();
    Interpreter interpreter;
    do {
      interpreter = new Interpreter(this, unit, fields);
      interpreter.entries.runAll();
    } while (fields.needsAnotherRound());
    return interpreter.findings;
  }

  public SinkTable.@Nullable Match sink(MethodSymbol method) {
    return matches
        .computeIfAbsent(method, unused -> Optional.ofNullable(sinks.find(method, kinds)))
        .orElse(null);
  }
}
