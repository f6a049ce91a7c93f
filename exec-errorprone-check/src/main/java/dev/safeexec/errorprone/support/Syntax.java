package dev.safeexec.errorprone.support;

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
public final class Syntax {
  private Syntax() {}

  /** The trees directly under one, including kinds that are newer than this plugin. */
  public static List<Tree> children(Tree parent) {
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

  public static ExpressionTree unwrap(ExpressionTree tree) {
    ExpressionTree inner = tree;
    while (inner instanceof ParenthesizedTree parenthesized) {
      inner = parenthesized.getExpression();
    }
    return inner;
  }

  /** The name of the variable, field or method that a tree declares, reads or calls. */
  public static String nameOf(Tree tree) {
    Symbol symbol = ASTHelpers.getSymbol(tree);
    return symbol == null ? "" : symbol.name.toString();
  }

  /** A method as messages name it, such as {@code Runtime.exec}. */
  public static String title(Symbol method) {
    String owner = method.owner.getSimpleName().toString();
    return method.isConstructor() ? "new " + owner : owner + "." + method.name;
  }

  /** The local variable or parameter that an expression is, if it is one. */
  public static @Nullable VarSymbol local(@Nullable Tree tree) {
    return tree instanceof ExpressionTree expression
            && unwrap(expression) instanceof IdentifierTree name
            && ASTHelpers.getSymbol(name) instanceof VarSymbol variable
            && !variable.getKind().isField()
        ? variable
        : null;
  }

  public static boolean neverChanges(Symbol variable) {
    return (variable.flags() & (Flags.FINAL | Flags.EFFECTIVELY_FINAL)) != 0;
  }

  /** The expression in front of a call's dot, if there is one. */
  public static @Nullable ExpressionTree receiver(MethodInvocationTree call) {
    return call.getMethodSelect() instanceof MemberSelectTree select
        ? select.getExpression()
        : null;
  }

  /** The text of a compile-time constant. */
  public static @Nullable String constant(Tree tree) {
    Type type = ((JCTree) tree).type;
    return type == null || type.constValue() == null ? null : type.stringValue();
  }

  /** The operands of {@code a + b + c}, without recursion however long it is. */
  public static List<ExpressionTree> operands(BinaryTree chain) {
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
  public static boolean spreads(Tree call) {
    return call instanceof JCTree.JCMethodInvocation invocation
        ? invocation.varargsElement != null
        : call instanceof JCTree.JCNewClass creation && creation.varargsElement != null;
  }
}
