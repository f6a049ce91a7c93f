package dev.safeexec.errorprone;

import com.google.errorprone.VisitorState;
import com.google.errorprone.bugpatterns.BugChecker;
import com.google.errorprone.matchers.Description;
import com.sun.source.tree.CompilationUnitTree;
import dev.safeexec.errorprone.analysis.Analysis;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.fixes.Fixes;
import dev.safeexec.errorprone.models.LibraryModels;
import dev.safeexec.errorprone.reports.Messages;
import dev.safeexec.errorprone.values.Rule;
import java.util.List;

/** Reports one rule's findings from the shared analysis. */
abstract class CommandCheck extends BugChecker implements BugChecker.CompilationUnitTreeMatcher {
  private static final long serialVersionUID = 1;
  private final Rule rule;
  private final String problem;

  /** Takes the rule, and its problem as a format with the expression and what it reaches. */
  CommandCheck(Rule rule, String problem) {
    this.rule = rule;
    this.problem = problem;
  }

  @Override
  public final Description matchCompilationUnit(CompilationUnitTree tree, VisitorState state) {
    Analysis analysis = Analysis.of(state, LibraryModels::new);
    String mistake = analysis.wrappers.takeMistake(rule);
    if (mistake != null) {
      state.reportMatch(buildDescription(tree).setMessage(mistake).build());
    }
    Findings findings = analysis.findings(tree);
    List<Finding> found = findings.of(rule);
    if (!found.isEmpty()) {
      Fixes fixes = new Fixes(tree, findings, analysis.kinds, state);
      for (Finding finding : found) {
        String message = Messages.of(finding, problem, tree, state);
        Description.Builder description = buildDescription(finding.site()).setMessage(message);
        fixes.of(finding).ifPresent(description::addFix);
        state.reportMatch(description.build());
      }
    }
    return Description.NO_MATCH;
  }
}
