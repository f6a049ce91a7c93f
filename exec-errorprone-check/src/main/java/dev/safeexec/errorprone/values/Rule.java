package dev.safeexec.errorprone.values;

import com.sun.tools.javac.code.Symbol;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The mistakes that the analysis finds, one for each check. */
public enum Rule {
  SCRIPT("ShellInjection"),
  SPLIT("SplitCommandString"),
  OPTION("ArgumentInjection");

  private final String check;

  Rule(String check) {
    this.check = check;
  }

  /** The rules that {@code @SuppressWarnings} on this declaration switches off. */
  public static Set<Rule> suppressedOn(Symbol symbol) {
    SuppressWarnings annotation =
        symbol.getRawAttributes().isEmpty() ? null : symbol.getAnnotation(SuppressWarnings.class);
    if (annotation == null) {
      return Set.of();
    }
    List<String> names = List.of(annotation.value());
    Set<Rule> rules = EnumSet.allOf(Rule.class);
    rules.removeIf(rule -> !names.contains(rule.check) && !names.contains("all"));
    return rules;
  }

  /** The rules switched off on this declaration or on one around it. */
  public static Set<Rule> suppressedAround(Symbol symbol) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    for (Symbol scope = symbol; scope != null; scope = scope.owner) {
      rules.addAll(suppressedOn(scope));
    }
    return rules;
  }
}
