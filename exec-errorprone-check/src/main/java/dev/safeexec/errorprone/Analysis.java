package dev.safeexec.errorprone;

import com.google.errorprone.VisitorState;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.api.JavacTrees;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Types;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The analysis that the checks share. One instance serves a compilation. */
final class Analysis {
  final Kinds kinds;
  final Wrappers wrappers;
  final Types types;
  final JavacTrees trees;
  final Map<MethodSymbol, Clues.Clue> clues = new HashMap<>();

  private final Sinks sinks = new Sinks();
  private final Map<MethodSymbol, Optional<Sinks.Match>> matches = new HashMap<>();
  private @Nullable CompilationUnitTree latest;
  private Findings findings = new Findings();

  private Analysis(VisitorState state) {
    types = state.getTypes();
    trees = JavacTrees.instance(state.context);
    kinds = new Kinds(types, sinks.builders());
    wrappers = new Wrappers(state.errorProneOptions().getFlags(), types, kinds);
  }

  static Analysis of(VisitorState state) {
    Analysis analysis = state.context.get(Analysis.class);
    if (analysis == null) {
      analysis = new Analysis(state);
      state.context.put(Analysis.class, analysis);
    }
    return analysis;
  }

  Findings findings(CompilationUnitTree tree) {
    if (tree != latest) {
      latest = tree;
      Clues found = new Clues(this);
      Unit unit = new Unit(tree, found);
      findings = found.suggestCommands() ? analyse(unit) : new Findings();
    }
    return findings;
  }

  /** Runs the unit until what its fields may hold has settled. */
  private Findings analyse(Unit unit) {
    FieldValues fields = new FieldValues();
    Interpreter interpreter;
    do {
      interpreter = new Interpreter(this, unit, fields);
      interpreter.entries.runAll();
    } while (fields.needsAnotherRound());
    return interpreter.findings;
  }

  Sinks.@Nullable Match sink(MethodSymbol method) {
    return matches
        .computeIfAbsent(method, unused -> Optional.ofNullable(sinks.find(method, kinds)))
        .orElse(null);
  }
}
