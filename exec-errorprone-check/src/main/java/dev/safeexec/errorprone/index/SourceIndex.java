package dev.safeexec.errorprone.index;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.util.Name;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Rule;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/** The declarations of one source file, and what each of them uses. */
public final class SourceIndex extends com.sun.tools.javac.tree.TreeScanner {
  public final CompilationUnitTree tree;
  public final Map<Symbol, MethodTree> methods = new HashMap<>();
  public final Map<Symbol, VariableTree> variables = new HashMap<>();

  /** The variables that some statement assigns to. */
  public final Set<Symbol> assigned = new HashSet<>();

  public final Set<Symbol> used = new HashSet<>();

  final List<Member> members = new ArrayList<>();
  final Map<Symbol, ClassTree> classes = new LinkedHashMap<>();

  /** The declarations that Lombok wrote. */
  private final Set<Symbol> generated = new HashSet<>();

  private final Map<Name, List<MethodTree>> byName = new HashMap<>();

  /** The member that is being scanned. */
  private @Nullable Member current;

  SourceIndex(CompilationUnitTree tree) {
    this.tree = tree;
    tree.getTypeDecls().stream()
        .filter(ClassTree.class::isInstance)
        .forEach(type -> scan((JCTree) type));
  }

  public List<MethodTree> named(Name name) {
    return byName.getOrDefault(name, List.of());
  }

  public @Nullable ClassTree declarationOf(Symbol type) {
    return classes.get(type);
  }

  /** The rules that {@code @SuppressWarnings} on a declaration switches off. */
  public Set<Rule> suppressedOn(Symbol symbol) {
    // A generator silences all warnings in its code, but does not vouch for the values there.
    SuppressWarnings annotation =
        symbol.getRawAttributes().isEmpty() || generated.contains(symbol)
            ? null
            : symbol.getAnnotation(SuppressWarnings.class);
    return annotation == null ? Set.of() : Rule.named(List.of(annotation.value()));
  }

  /** The rules switched off on a declaration or on one around it. */
  public Set<Rule> suppressedAround(Symbol symbol) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    for (Symbol scope = symbol; scope != null; scope = scope.owner) {
      rules.addAll(suppressedOn(scope));
    }
    return rules;
  }

  public boolean isGenerated(Symbol symbol) {
    return generated.contains(symbol) || generated.contains(symbol.owner);
  }

  /**
   * Whether a field is a lambda or a method reference that only this file uses, and that is run
   * where it is used.
   */
  public static boolean isPrivateFunction(VariableTree declaration) {
    VarSymbol field = ASTHelpers.getSymbol(declaration);
    ExpressionTree value = declaration.getInitializer();
    return (value instanceof LambdaExpressionTree || value instanceof MemberReferenceTree)
        && field.isPrivate()
        && !field.enclClass().isDirectlyOrIndirectlyLocal()
        && Visibility.isFinal(field);
  }

  /** A place in this file, as a step on the way to a sink. */
  public FlowStep step(Tree place, String text) {
    return new FlowStep(path(), tree.getLineMap().getLineNumber(((JCTree) place).pos), text);
  }

  public String path() {
    return tree.getSourceFile().getName().replace('\\', '/');
  }

  /** The file's name under its package's directories. */
  public String portableName() {
    String name = path().substring(path().lastIndexOf('/') + 1);
    return tree.getPackageName() == null
        ? name
        : tree.getPackageName().toString().replace('.', '/') + "/" + name;
  }

  @Override
  public void visitClassDef(JCTree.JCClassDecl type) {
    classes.put(type.sym, type);
    noteGenerated(type.sym, type.mods);
    if (current != null) {
      scan(type.defs);
      return;
    }
    Member statics = add(type.sym, type);
    Member instance = new Member(type.sym, type, this);
    List<Member> constructors = new ArrayList<>();
    for (JCTree part : type.defs) {
      if (part instanceof JCTree.JCMethodDecl method) {
        current = add(method.sym, method);
        if (method.sym.isConstructor()) {
          constructors.add(current);
        }
      } else if (part instanceof JCTree.JCVariableDecl field) {
        Member reading = add(field.sym, field);
        Member owner = field.sym.isStatic() ? statics : instance;
        current = isPrivateFunction(field) ? reading : owner;
        if (field.init != null && !isPrivateFunction(field)) {
          owner.assigned.add(field.sym);
        }
      } else if (part instanceof JCTree.JCBlock block) {
        current = block.isStatic() ? statics : instance;
      }
      scan(part);
      current = null;
    }
    if (type.sym.getKind() == ElementKind.RECORD) {
      type.defs.stream()
          .filter(VariableTree.class::isInstance)
          .forEach(field -> instance.assigned.add(ASTHelpers.getSymbol(field)));
    }
    constructors.forEach(constructor -> constructor.include(instance));
  }

  private Member add(Symbol symbol, Tree declaration) {
    Member member = new Member(symbol, declaration, this);
    members.add(member);
    return member;
  }

  /** Lombok marks its code with an annotation of its own, or spells out the package of Java's. */
  private void noteGenerated(Symbol symbol, JCTree.JCModifiers modifiers) {
    for (JCTree.JCAnnotation annotation : modifiers.annotations) {
      if (annotation.annotationType instanceof JCTree.JCFieldAccess qualified
          && (qualified.toString().equals("lombok.Generated")
              || annotation
                  .toString()
                  .matches("@java.lang.SuppressWarnings\\((value = )?\"all\"\\)"))) {
        generated.add(symbol);
      }
    }
  }

  private Member current() {
    return Objects.requireNonNull(current);
  }

  @Override
  public void visitMethodDef(JCTree.JCMethodDecl method) {
    noteGenerated(method.sym, method.mods);
    if (method.body != null) {
      methods.put(method.sym, method);
      byName.computeIfAbsent(method.name, _ -> new ArrayList<>()).add(method);
      if (current().tree != method) {
        current().localMethods.add(method);
      }
      scan(method.body);
    }
  }

  @Override
  public void visitVarDef(JCTree.JCVariableDecl variable) {
    variables.put(variable.sym, variable);
    noteGenerated(variable.sym, variable.mods);
    scan(variable.init);
  }

  @Override
  public void visitAssign(JCTree.JCAssign assignment) {
    assign(assignment.lhs);
    super.visitAssign(assignment);
  }

  @Override
  public void visitAssignop(JCTree.JCAssignOp assignment) {
    assign(assignment.lhs);
    super.visitAssignop(assignment);
  }

  private void assign(JCTree.JCExpression target) {
    if (ASTHelpers.getSymbol(Syntax.unwrap(target)) instanceof VarSymbol variable) {
      assigned.add(variable);
      if (variable.owner instanceof ClassSymbol) {
        current().assigned.add(variable);
      }
    }
  }

  @Override
  public void visitForLoop(JCTree.JCForLoop loop) {
    current().loops = true;
    super.visitForLoop(loop);
  }

  @Override
  public void visitForeachLoop(JCTree.JCEnhancedForLoop loop) {
    current().loops = true;
    super.visitForeachLoop(loop);
  }

  @Override
  public void visitWhileLoop(JCTree.JCWhileLoop loop) {
    current().loops = true;
    super.visitWhileLoop(loop);
  }

  @Override
  public void visitDoLoop(JCTree.JCDoWhileLoop loop) {
    current().loops = true;
    super.visitDoLoop(loop);
  }

  @Override
  public void visitNewClass(JCTree.JCNewClass creation) {
    use(creation.constructor);
    super.visitNewClass(creation);
  }

  @Override
  public void visitReference(JCTree.JCMemberReference reference) {
    use(reference.sym);
    super.visitReference(reference);
  }

  @Override
  public void visitIdent(JCTree.JCIdent name) {
    use(name.sym);
  }

  @Override
  public void visitSelect(JCTree.JCFieldAccess select) {
    use(select.sym);
    scan(select.selected);
  }

  @Override
  public void visitLiteral(JCTree.JCLiteral literal) {
    if (literal.typetag == TypeTag.CLASS || literal.typetag == TypeTag.CHAR) {
      current().constants.add(String.valueOf(literal.getValue()));
    }
  }

  private void use(@Nullable Symbol symbol) {
    if (symbol instanceof VarSymbol variable && variable.getConstValue() != null) {
      current()
          .constants
          .add(
              variable.type.hasTag(TypeTag.CHAR)
                  ? String.valueOf(variable.getConstantValue())
                  : variable.getConstValue().toString());
    } else if (symbol instanceof MethodSymbol
        || (symbol instanceof VarSymbol && symbol.owner instanceof ClassSymbol)) {
      used.add(symbol.baseSymbol());
      current().uses.add(symbol.baseSymbol());
    }
  }
}
