package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.tree.JCTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Name;
import org.jspecify.annotations.Nullable;

/** What one pass over a compilation unit finds: its declarations, and what it uses. */
final class SourceIndex extends com.sun.tools.javac.tree.TreeScanner {
  final List<ClassTree> classes = new ArrayList<>();
  final Map<Symbol, MethodTree> methods = new LinkedHashMap<>();
  final Map<Symbol, VariableTree> variables = new HashMap<>();
  final Set<Symbol> assigned = new HashSet<>();
  final Set<Symbol> used = new HashSet<>();

  private final Map<Symbol, ClassTree> classOf = new HashMap<>();
  private final Map<Name, List<MethodTree>> byName = new HashMap<>();
  private final CommandHints clues;
  private @Nullable Symbol outermost;

  SourceIndex(CompilationUnitTree tree, CommandHints clues) {
    this.clues = clues;
    tree.getTypeDecls().forEach(declaration -> scan((JCTree) declaration));
  }

  List<MethodTree> named(Name name) {
    return byName.getOrDefault(name, List.of());
  }

  @Nullable ClassTree declarationOf(Symbol type) {
    return classOf.get(type);
  }

  @Override
  public void visitClassDef(JCTree.JCClassDecl tree) {
    classOf.put(tree.sym, tree);
    outermost = tree.sym.outermostClass();
    if (!tree.sym.isDirectlyOrIndirectlyLocal()) {
      classes.add(tree);
    }
    scan(tree.defs);
  }

  @Override
  public void visitMethodDef(JCTree.JCMethodDecl tree) {
    if (tree.body != null) {
      methods.put(tree.sym, tree);
      byName.computeIfAbsent(tree.name, unused -> new ArrayList<>()).add(tree);
      scan(tree.body);
    }
  }

  @Override
  public void visitVarDef(JCTree.JCVariableDecl tree) {
    variables.put(tree.sym, tree);
    scan(tree.init);
  }

  @Override
  public void visitAssign(JCTree.JCAssign tree) {
    assigned.add(ASTHelpers.getSymbol(tree.lhs));
    super.visitAssign(tree);
  }

  @Override
  public void visitNewClass(JCTree.JCNewClass tree) {
    use(tree.constructor);
    super.visitNewClass(tree);
  }

  @Override
  public void visitReference(JCTree.JCMemberReference tree) {
    use(tree.sym);
    super.visitReference(tree);
  }

  @Override
  public void visitIdent(JCTree.JCIdent tree) {
    use(tree.sym);
  }

  @Override
  public void visitSelect(JCTree.JCFieldAccess tree) {
    use(tree.sym);
    scan(tree.selected);
  }

  @Override
  public void visitLiteral(JCTree.JCLiteral tree) {
    clues.constant(tree.value);
  }

  private void use(@Nullable Symbol symbol) {
    if (symbol instanceof MethodSymbol method) {
      if (used.add(method.baseSymbol())) {
        clues.method(method);
      }
    } else if (symbol instanceof VarSymbol variable
        && variable.owner instanceof ClassSymbol
        && used.add(variable.baseSymbol())) {
      clues.field(variable, outermost);
    }
  }
}
