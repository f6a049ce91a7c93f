package dev.safeexec.errorprone.values;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The mistakes that the analysis finds, one for each check. */
public enum Rule {
  SCRIPT("ShellInjection"),
  SPLIT("SplitCommandString"),
  OPTION("ArgumentInjection");

  public static final ImmutableSet<Rule> ALL = Sets.immutableEnumSet(EnumSet.allOf(Rule.class));

  private final String check;

  Rule(String check) {
    this.check = check;
  }

  /** The rules that these names in a {@code @SuppressWarnings} switch off. */
  public static Set<Rule> named(List<String> names) {
    Set<Rule> rules = EnumSet.allOf(Rule.class);
    rules.removeIf(rule -> !names.contains(rule.check) && !names.contains("all"));
    return rules;
  }
}
