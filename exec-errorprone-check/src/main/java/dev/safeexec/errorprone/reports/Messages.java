package dev.safeexec.errorprone.reports;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.errorprone.VisitorState;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.FlowStep;
import java.util.Objects;
import java.util.stream.Collectors;

/** Puts findings into words. */
public final class Messages {
  private static final int MAX_QUOTED = 60;

  private Messages() {}

  /** The message for a finding, from a format that takes the expression and what it reaches. */
  public static String of(
      Finding finding, String problem, CompilationUnitTree unit, VisitorState state) {
    return problem.formatted(quote(finding, unit, state), finding.reader())
        + path(finding)
        + " "
        + finding.remedy();
  }

  private static String path(Finding finding) {
    return finding.steps().isEmpty()
        ? ""
        : finding.steps().stream()
            .map(Messages::describe)
            .collect(Collectors.joining(" -> ", " Path: ", "."));
  }

  private static String describe(FlowStep step) {
    String file = step.file().substring(step.file().lastIndexOf('/') + 1);
    return step.text() + " (" + file + ":" + step.line() + ")";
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
