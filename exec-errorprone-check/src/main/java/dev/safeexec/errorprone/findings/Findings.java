package dev.safeexec.errorprone.findings;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The findings in one compilation unit: at most one for each rule and site. */
public final class Findings {
  private record Key(Rule rule, Tree site) {}

  private static final CharMatcher PLAIN =
      CharMatcher.whitespace()
          .or(CharMatcher.anyOf("'\"`\\$|&;<>()*?[]{}~#"))
          .negate()
          .precomputed();

  private final Map<Key, Finding> found = new LinkedHashMap<>();
  private final Set<Tree> compound = new HashSet<>();

  public void add(Finding finding) {
    found.merge(new Key(finding.rule(), finding.site()), finding, Finding::merge);
  }

  /** Adds what another run over the same file found. */
  public void addAll(Findings other) {
    other.found.values().forEach(this::add);
    compound.addAll(other.compound);
  }

  public List<Finding> of(Rule rule) {
    return found.values().stream()
        .filter(finding -> finding.rule() == rule)
        .sorted(Comparator.comparingInt(finding -> ((JCTree) finding.site()).pos))
        .toList();
  }

  /** Notes the text that an expression had, for {@link #isOneValue}. */
  public Value observe(Tree expression, Value value) {
    if (value instanceof Text text && !Iterables.all(text.shapes(), Findings::isOneWord)) {
      compound.add(expression);
    }
    return value;
  }

  /** Whether text means the same to a shell as to a program that is given it whole. */
  public static boolean isOneWord(String text) {
    return !text.isEmpty() && PLAIN.matchesAllOf(text);
  }

  /** Whether nothing suggests that an expression is several words, none, or shell syntax. */
  public boolean isOneValue(Tree expression) {
    return !compound.contains(expression);
  }
}
