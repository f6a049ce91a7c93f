package dev.safeexec.errorprone;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.tree.JCTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Questions about trees that need no analysis. */
final class Syntax {
  private Syntax() {}

  /** The trees directly under one, including kinds that are newer than this plugin. */
  static List<Tree> children(Tree parent) {
    List<Tree> children = new ArrayList<>();
    parent.accept(
        new TreeScanner<@Nullable Void, @Nullable Void>() {
          @Override
          public @Nullable Void scan(@Nullable Tree child, @Nullable Void unused) {
            if (child != null) {
              children.add(child);
            }
            return null;
          }
        },
        null);
    return children;
  }

  static ExpressionTree unwrap(ExpressionTree tree) {
    ExpressionTree inner = tree;
    while (inner instanceof ParenthesizedTree parenthesized) {
      inner = parenthesized.getExpression();
    }
    return inner;
  }

  /** The name of the variable, field or method that a tree declares, reads or calls. */
  static String nameOf(Tree tree) {
    Symbol symbol = ASTHelpers.getSymbol(tree);
    return symbol == null ? "" : symbol.name.toString();
  }

  /** The local variable or parameter that an expression is, if it is one. */
  static @Nullable VarSymbol local(@Nullable Tree tree) {
    return tree instanceof ExpressionTree expression
            && unwrap(expression) instanceof IdentifierTree name
            && ASTHelpers.getSymbol(name) instanceof VarSymbol variable
            && !variable.getKind().isField()
        ? variable
        : null;
  }

  static boolean neverChanges(Symbol variable) {
    return (variable.flags() & (Flags.FINAL | Flags.EFFECTIVELY_FINAL)) != 0;
  }

  /** The expression in front of a call's dot, if there is one. */
  static @Nullable ExpressionTree receiver(MethodInvocationTree call) {
    return call.getMethodSelect() instanceof MemberSelectTree select
        ? select.getExpression()
        : null;
  }

  /** The text of a compile-time constant. */
  static @Nullable String constant(Tree tree) {
    Type type = ((JCTree) tree).type;
    return type == null || type.constValue() == null ? null : type.stringValue();
  }

  /** The operands of {@code a + b + c}, without recursion however long it is. */
  static List<ExpressionTree> operands(BinaryTree chain) {
    Deque<ExpressionTree> operands = new ArrayDeque<>();
    ExpressionTree left = chain;
    while (left instanceof BinaryTree link
        && link.getKind() == chain.getKind()
        && ((JCTree) link).type.tsym == ((JCTree) chain).type.tsym) {
      operands.addFirst(link.getRightOperand());
      left = link.getLeftOperand();
    }
    operands.addFirst(left);
    return List.copyOf(operands);
  }

  /** Whether a call lists the elements of a variable-arity parameter one by one. */
  static boolean spreads(Tree call) {
    return call instanceof JCTree.JCMethodInvocation invocation
        ? invocation.varargsElement != null
        : call instanceof JCTree.JCNewClass creation && creation.varargsElement != null;
  }
}
