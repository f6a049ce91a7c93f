package dev.safeexec.errorprone.fixes;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Symbol;
import dev.safeexec.errorprone.support.Syntax;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the trees of a compilation unit stand, and how often each variable is used. */
final class TreeIndex {
  private final Map<Tree, Tree> parents = new HashMap<>();
  private final Map<Symbol, VariableTree> declarations = new HashMap<>();
  private final Map<Symbol, Integer> uses = new HashMap<>();
  private final Map<Tree, Tree> following = new HashMap<>();
  private final Set<Tree> sharingDeclaration = new HashSet<>();
  private final CompilationUnitTree unit;

  TreeIndex(CompilationUnitTree unit) {
    this.unit = unit;
    Deque<Tree> todo = new ArrayDeque<>(List.of(unit));
    while (!todo.isEmpty()) {
      Tree tree = todo.pop();
      if (tree instanceof VariableTree variable) {
        declarations.put(ASTHelpers.getSymbol(variable), variable);
      } else if (tree instanceof IdentifierTree && Syntax.local(tree) != null) {
        uses.merge(Syntax.local(tree), 1, Integer::sum);
      }
      Tree previous = null;
      for (Tree child : Syntax.children(tree)) {
        parents.put(child, tree);
        todo.push(child);
        if (previous instanceof VariableTree first) {
          following.put(first, child);
          if (child instanceof VariableTree second
              && first.getModifiers() == second.getModifiers()) {
            sharingDeclaration.addAll(List.of(first, second));
          }
        }
        previous = child;
      }
    }
  }

  @Nullable Tree parent(Tree tree) {
    return parents.get(tree);
  }

  TreePath path(Tree tree) {
    Deque<Tree> ancestors = new ArrayDeque<>();
    for (Tree node = tree; node != null && node != unit; node = parents.get(node)) {
      ancestors.push(node);
    }
    TreePath path = new TreePath(unit);
    for (Tree node : ancestors) {
      path = new TreePath(path, node);
    }
    return path;
  }

  @Nullable VariableTree declaration(Symbol variable) {
    return declarations.get(variable);
  }

  /** Whether a declaration can go once its one use has. */
  boolean isRemovable(VariableTree variable) {
    return uses.getOrDefault(ASTHelpers.getSymbol(variable), 0) == 1
        && parents.get(variable) instanceof BlockTree
        && !sharingDeclaration.contains(variable);
  }

  /** Whether a use is evaluated exactly once, by the statement that follows a declaration. */
  boolean comesStraightAfter(Tree use, VariableTree variable) {
    Tree node = use;
    while (node != null && !(node instanceof StatementTree)) {
      node = parents.get(node);
      if (node instanceof LambdaExpressionTree || node instanceof ConditionalExpressionTree) {
        return false;
      }
    }
    return node != null
        && node == following.get(variable)
        && (node instanceof ReturnTree
            || node instanceof VariableTree
            || node instanceof ExpressionStatementTree);
  }
}
