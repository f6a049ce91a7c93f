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
import dev.safeexec.errorprone.reports.Reporter;
import dev.safeexec.errorprone.values.Rule;
import java.util.List;
import java.util.function.Function;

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
    String mistake = analysis.wrappers.flags.takeMistake(rule);
    if (mistake != null) {
      state.reportMatch(buildDescription(tree).setMessage(mistake).build());
    }
    Reporter reporter = Reporter.of(tree, state);
    analysis.wrappers.flags.takeWarnings(state).forEach(reporter::warn);
    Findings findings = analysis.findings(tree);
    Function<Finding, String> messages = finding -> Messages.of(finding, problem, tree, state);
    List<Finding> found = reporter.record(this, tree, findings.of(rule), messages, state);
    if (!found.isEmpty()) {
      Fixes fixes = new Fixes(tree, findings, analysis.kinds, state);
      for (Finding finding : found) {
        Description.Builder description =
            buildDescription(finding.site()).setMessage(messages.apply(finding));
        fixes.of(finding).ifPresent(description::addFix);
        state.reportMatch(description.build());
      }
    }
    return Description.NO_MATCH;
  }
}
