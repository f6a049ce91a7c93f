package dev.safeexec.errorprone.fixes;

import com.google.errorprone.VisitorState;
import com.google.errorprone.fixes.SuggestedFix;
import com.google.errorprone.fixes.SuggestedFixes;
import com.google.errorprone.util.ASTHelpers;
import com.google.errorprone.util.FindIdentifiers;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Kinds.KindSelector;
import com.sun.tools.javac.code.Symbol;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.support.ClassLookup;
import dev.safeexec.errorprone.values.Rule;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ElementKind;

/** Builds the fixes that declare a wrapper's parameter, for one rule in one compilation unit. */
final class Declarations {
  /** The top-level classes to which an earlier fix adds the annotation type. */
  private final Set<Tree> supplied = new HashSet<>();

  private final Set<Tree> declared = new HashSet<>();

  /**
   * Annotates the parameters. A project with no such annotation gets one, nested in the class: the
   * checks match it by simple name.
   */
  Optional<SuggestedFix> of(Repair.Declare repair, VisitorState atParameter) {
    if (repair.rule() == Rule.OPTION) {
      return Optional.empty();
    }
    String name = repair.rule() == Rule.SCRIPT ? "ShellScript" : "CommandString";
    String library = "dev.safeexec.lint." + name;
    SuggestedFix.Builder fix = SuggestedFix.builder();
    Symbol visible = FindIdentifiers.findIdent(name, atParameter, KindSelector.TYP);
    boolean usable = visible != null && visible.getKind() == ElementKind.ANNOTATION_TYPE;
    if (!usable && ClassLookup.find(library, atParameter) != null) {
      name = SuggestedFixes.qualifyType(atParameter, fix, library);
    } else if (!usable && (visible != null || !supply(name, atParameter, fix))) {
      return Optional.empty();
    }
    for (VariableTree parameter : repair.parameters()) {
      // One parameter may lead to several sinks.
      if (declared.add(parameter)) {
        fix.prefixWith(parameter, "@" + name + " ");
      }
    }
    return fix.isEmpty() ? Optional.empty() : Optional.of(fix.build());
  }

  private boolean supply(String name, VisitorState state, SuggestedFix.Builder fix) {
    TreePath member = state.getPath();
    while (!(member.getParentPath().getParentPath().getLeaf() instanceof CompilationUnitTree)) {
      member = member.getParentPath();
    }
    // Nothing can follow an enum's constant, nor a member that the compiler made.
    Symbol symbol = ASTHelpers.getSymbol(member.getLeaf());
    if (state.getEndPosition(member.getLeaf()) < 0
        || (symbol != null && symbol.getKind().isField())) {
      return false;
    }
    if (supplied.add(member.getParentPath().getLeaf())) {
      fix.postfixWith(
          member.getLeaf(),
          Layout.lineBreak(state)
              + Layout.newLine(member.getLeaf(), state)
              + "@interface "
              + name
              + " {}");
    }
    return true;
  }
}
