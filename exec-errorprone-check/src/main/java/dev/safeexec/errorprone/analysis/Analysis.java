package dev.safeexec.errorprone.analysis;

import com.google.errorprone.VisitorState;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.util.Context;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.sinks.DeclaredWrappers;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.sinks.TypeKinds;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The analysis that the checks share. It covers the whole compilation the first time that it is
 * asked.
 */
public final class Analysis {
  public final TypeKinds kinds;
  public final DeclaredWrappers wrappers;
  final Types types;
  final Function<Interpreter, CallModel> models;

  /** Whether a method only compares or logs its arguments. */
  final Map<MethodSymbol, Boolean> onlyLooks = new HashMap<>();

  private final Context context;
  private final SinkTable sinks = new SinkTable();
  private final Map<MethodSymbol, Optional<SinkTable.Match>> matches = new HashMap<>();
  private @Nullable Map<CompilationUnitTree, Findings> findings;

  private Analysis(VisitorState state, Function<Interpreter, CallModel> models) {
    this.models = models;
    context = state.context;
    types = state.getTypes();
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
    // javac rewrites each class once it has been checked, so no file can wait for its turn.
    if (findings == null) {
      findings = Map.of();
      findings = new Solver(this, context).solve();
    }
    return findings.getOrDefault(tree, new Findings());
  }

  SinkTable.@Nullable Match sink(MethodSymbol method) {
    return matches
        .computeIfAbsent(method, _ -> Optional.ofNullable(sinks.find(method, kinds)))
        .orElse(null);
  }

  boolean takesCommand(MethodSymbol method) {
    return sink(method) != null || !wrappers.parameters(method).isEmpty();
  }
}
