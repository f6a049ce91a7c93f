package dev.safeexec.errorprone.fixes;

import com.google.common.collect.Iterables;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a value that a shell may be meant to expand, such as {@code *.log}. Passed whole, it
 * would name one file that does not exist.
 */
final class FilePatterns {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i).*(pattern|glob(?!al)|wildcard|(?<!u|net|bit)mask|filespec|pathspec|filter|selector|matcher).*"
              + "|pat|spec|match(es|ing)?|includes?");
  private static final int MAX_DEPTH = 8;

  /** Programs whose first operand is a pattern that they match themselves. */
  private static final Set<String> MATCHING_PROGRAMS =
      Tables.words("grep egrep fgrep zgrep rg pgrep pkill");

  private static final Set<String> MATCHING_OPTIONS =
      Tables.words("-name -iname -path -ipath -regex --regexp --grep --include --exclude --filter");

  private FilePatterns() {}

  /** Whether a name in an expression, or in what its variables were given, speaks of a pattern. */
  static boolean isSuggestedBy(Tree expression, TreeIndex index) {
    return isSuggestedBy(expression, index, 0);
  }

  private static boolean isSuggestedBy(@Nullable Tree tree, TreeIndex index, int depth) {
    if (tree == null || depth > MAX_DEPTH) {
      return false;
    }
    VarSymbol local = Syntax.local(tree);
    VariableTree declaration = local == null ? null : index.declaration(local);
    String constant = tree instanceof LiteralTree literal ? String.valueOf(literal.getValue()) : "";
    return NAME.matcher(Syntax.nameOf(tree)).matches()
        || NAME.matcher(constant).matches()
        || (declaration != null && isSuggestedBy(declaration.getInitializer(), index, depth + 1))
        || Iterables.any(Syntax.children(tree), child -> isSuggestedBy(child, index, depth + 1));
  }

  /** Whether the word after these is matched by the program, so that it should arrive whole. */
  static boolean isMatchedByProgram(List<String> before) {
    if (before.isEmpty()) {
      return false;
    }
    String program = before.get(0).substring(before.get(0).lastIndexOf('/') + 1);
    return MATCHING_OPTIONS.contains(Iterables.getLast(before))
        || (MATCHING_PROGRAMS.contains(program)
            && before.stream().skip(1).allMatch(word -> word.startsWith("-")));
  }
}
