package dev.safeexec.errorprone.sinks;

import com.google.errorprone.ErrorProneFlags;
import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Attribute;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Types;
import dev.safeexec.errorprone.values.Rule;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A project's own methods that take a script or a command line, by annotation or by flag. */
public final class DeclaredWrappers {
  private static final Map<String, Rule> ANNOTATIONS =
      Map.of("ShellScript", Rule.SCRIPT, "CommandString", Rule.SPLIT);

  public final MethodFlags flags;

  private final Map<MethodSymbol, Map<Integer, Rule>> known = new HashMap<>();
  private final Types types;

  public DeclaredWrappers(ErrorProneFlags flags, Types types, TypeKinds kinds) {
    this.flags = new MethodFlags(flags, kinds);
    this.types = types;
  }

  /** The rule for each declared parameter of a method, by position. Overrides inherit them. */
  public Map<Integer, Rule> parameters(MethodSymbol method) {
    return known.computeIfAbsent(method, this::find);
  }

  private Map<Integer, Rule> find(MethodSymbol method) {
    if (method.type.getParameterTypes().isEmpty()
        || (flags.isEmpty() && method.enclClass().className().startsWith("java."))) {
      return Map.of();
    }
    Map<Integer, Rule> rules = new HashMap<>();
    collect(method, rules);
    if (!method.isConstructor() && flags.firstString(method) >= 0) {
      ASTHelpers.findSuperMethods(method, types).forEach(parent -> collect(parent, rules));
    }
    return Collections.unmodifiableMap(rules);
  }

  private void collect(MethodSymbol method, Map<Integer, Rule> rules) {
    List<VarSymbol> parameters = method.getParameters();
    for (int i = 0; i < parameters.size(); i++) {
      for (Attribute.Compound annotation : parameters.get(i).getRawAttributes()) {
        Rule rule = ANNOTATIONS.get(annotation.type.tsym.name.toString());
        if (rule != null) {
          rules.put(i, rule);
        }
      }
    }
    flags.collect(method, rules);
  }
}
