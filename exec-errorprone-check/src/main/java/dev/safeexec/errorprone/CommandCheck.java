package dev.safeexec.errorprone;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.errorprone.VisitorState;
import com.google.errorprone.bugpatterns.BugChecker;
import com.google.errorprone.matchers.Description;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.tree.JCTree;
import java.util.List;
import java.util.Objects;

/** Reports one rule's findings from the shared analysis. */
abstract class CommandCheck extends BugChecker implements BugChecker.CompilationUnitTreeMatcher {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 60;

  private final Rule rule;
  private final String problem;

  /** Takes the rule, and its problem as a format with the expression and what it reaches. */
  CommandCheck(Rule rule, String problem) {
    this.rule = rule;
    this.problem = problem;
  }

  @Override
  public final Description matchCompilationUnit(CompilationUnitTree tree, VisitorState state) {
    Analysis analysis = Analysis.of(state);
    String mistake = analysis.wrappers.takeMistake(rule);
    if (mistake != null) {
      state.reportMatch(buildDescription(tree).setMessage(mistake).build());
    }
    Findings findings = analysis.findings(tree);
    List<Finding> found = findings.of(rule);
    if (!found.isEmpty()) {
      Fixes fixes = new Fixes(tree, findings, state);
      for (Finding finding : found) {
        String message = problem.formatted(quote(finding, tree, state), finding.reader());
        Description.Builder description =
            buildDescription(finding.site()).setMessage(message + " " + finding.remedy());
        fixes.of(finding).ifPresent(description::addFix);
        state.reportMatch(description.build());
      }
    }
    return Description.NO_MATCH;
  }

  /** The non-constant expression as it is written, with its line if that is another. */
  private static String quote(Finding finding, CompilationUnitTree unit, VisitorState state) {
    Tree origin = finding.origin();
    String source;
    if (origin instanceof VariableTree variable) {
      source = variable.getName().toString();
    } else if (origin instanceof MethodTree method) {
      source = method.getName() + "()";
    } else {
      source = Objects.requireNonNullElseGet(state.getSourceForNode(origin), origin::toString);
    }
    source = Ascii.truncate(CharMatcher.whitespace().collapseFrom(source, ' '), MAX_QUOTED, "...");
    long line = unit.getLineMap().getLineNumber(((JCTree) origin).pos);
    boolean elsewhere = line != unit.getLineMap().getLineNumber(((JCTree) finding.site()).pos);
    return "`" + source + "`" + (elsewhere ? " (line " + line + ")" : "");
  }
}
