package dev.safeexec.errorprone.index;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A piece of code that is analysed as a whole: a method, a class's static initializers, or the
 * reading of a field. The lambdas and local classes inside it belong to it.
 */
public final class Member {
  /** The method, the class or the field. */
  public final Symbol symbol;

  public final Tree tree;
  public final SourceIndex file;

  /** The methods and fields that it names. */
  public final Set<Symbol> uses = new LinkedHashSet<>();

  /** The methods of the local and anonymous classes inside it. */
  public final List<MethodTree> localMethods = new ArrayList<>();

  /** The strings and characters that it spells out or names. */
  final List<String> constants = new ArrayList<>();

  final Set<Symbol> assigned = new HashSet<>();
  boolean loops;

  Member(Symbol symbol, Tree tree, SourceIndex file) {
    this.symbol = symbol;
    this.tree = tree;
    this.file = file;
  }

  /** Whether it uses a method, a field or a class's constructor with one of these names. */
  boolean names(Set<String> names) {
    return uses.stream()
        .anyMatch(
            used -> names.contains((used.isConstructor() ? used.owner : used).name.toString()));
  }

  /** Whether it spells out no string or character. */
  public boolean hasNoConstants() {
    return constants.isEmpty();
  }

  void include(Member other) {
    uses.addAll(other.uses);
    localMethods.addAll(other.localMethods);
    constants.addAll(other.constants);
    assigned.addAll(other.assigned);
  }
}
