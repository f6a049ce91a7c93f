package dev.safeexec.errorprone;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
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
import java.util.function.Predicate;
import javax.lang.model.element.Name;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over a compilation unit finds: its declarations, and whether it may run anything.
 */
final class Unit extends com.sun.tools.javac.tree.TreeScanner {
  final List<ClassTree> classes = new ArrayList<>();
  final Map<Symbol, MethodTree> methods = new LinkedHashMap<>();
  final Map<Symbol, VariableTree> variables = new HashMap<>();
  final Set<Symbol> assigned = new HashSet<>();
  final Set<Symbol> used = new HashSet<>();

  private final Map<Symbol, ClassTree> classOf = new HashMap<>();
  private final Map<Name, List<MethodTree>> byName = new HashMap<>();
  private final Predicate<MethodSymbol> takesCommand;
  private boolean relevant;

  Unit(CompilationUnitTree tree, Predicate<MethodSymbol> takesCommand) {
    this.takesCommand = takesCommand;
    tree.getTypeDecls().forEach(declaration -> scan((JCTree) declaration));
  }

  /** Whether the unit calls a sink or names a program. If not, there is nothing to analyse. */
  boolean isRelevant() {
    return relevant;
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
    mention(tree.value);
  }

  private void use(@Nullable Symbol symbol) {
    if (symbol instanceof MethodSymbol method) {
      if (used.add(method.baseSymbol()) && !relevant) {
        relevant = takesCommand.test(method);
      }
    } else if (symbol instanceof VarSymbol variable && variable.type != null) {
      if (variable.isPrivate()) {
        used.add(variable.baseSymbol());
      }
      mention(variable.getConstValue());
    }
  }

  private void mention(@Nullable Object constant) {
    if (!relevant && constant instanceof String text && !text.isEmpty()) {
      int space = text.indexOf(' ');
      Program program = Program.find(space < 0 ? text : text.substring(0, space));
      relevant = program != null && program.isDangerous();
    }
  }
}
