package dev.safeexec.errorprone.reports;

import com.google.errorprone.BugPattern;
import com.google.errorprone.BugPattern.SeverityLevel;
import com.google.errorprone.VisitorState;
import com.google.errorprone.bugpatterns.BugChecker;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LineMap;
import com.sun.source.tree.Tree;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.tools.javac.api.JavacTrees;
import com.sun.tools.javac.api.MultiTaskListener;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.findings.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Decides which findings the compiler shows, and writes the baseline and the SARIF file when the
 * compilation ends. One instance serves a compilation.
 */
public final class Reporter implements TaskListener {
  private final JavacTrees trees;

  /** Where a problem that belongs to no source file is shown. */
  private final CompilationUnitTree firstUnit;

  private final List<CheckedFile> checked = new ArrayList<>();

  /** Null if they cannot be used, in which case the compilation has failed. */
  private @Nullable Settings settings;

  private @Nullable Baseline baseline;

  private Reporter(CompilationUnitTree unit, VisitorState state) {
    trees = JavacTrees.instance(state.context);
    firstUnit = unit;
    try {
      Settings given = Settings.read(state);
      if (given.baseline() != null && !given.updateBaseline()) {
        baseline = Baseline.read(given.baseline());
      }
      settings = given;
    } catch (ReportException e) {
      fail(e);
    }
  }

  /** The reporter of the compilation that a unit is in. */
  public static Reporter of(CompilationUnitTree unit, VisitorState state) {
    Reporter reporter = state.context.get(Reporter.class);
    if (reporter == null) {
      reporter = new Reporter(unit, state);
      state.context.put(Reporter.class, reporter);
      MultiTaskListener.instance(state.context).add(reporter);
    }
    return reporter;
  }

  /** Shows a warning about the set-up, whatever the severity of the checks. */
  public void warn(String message) {
    trees.printMessage(Diagnostic.Kind.WARNING, "[ExecLint] " + message, firstUnit, firstUnit);
  }

  /** Takes all that a check found in a unit, and returns those that the compiler should show. */
  public List<Finding> record(
      BugChecker check,
      CompilationUnitTree unit,
      List<Finding> all,
      Function<Finding, String> messages,
      VisitorState state) {
    if (settings == null) {
      return List.of();
    }
    if (settings.baseline() == null && settings.sarif() == null) {
      return all;
    }
    // In the order of the source, so that of two equal findings the later is the new one.
    List<Finding> found =
        all.stream().sorted(Comparator.comparingInt(each -> position(each.site()))).toList();
    String name = check.canonicalName();
    Path path = SourcePaths.of(unit);
    List<Fingerprint> keys =
        found.stream().map(finding -> Fingerprint.of(name, finding, unit, state)).toList();
    BitSet accepted =
        baseline == null
            ? new BitSet()
            : baseline.accepts(path, keys, () -> Fingerprint.members(unit));
    SeverityLevel severity = state.severityMap().getOrDefault(name, check.defaultSeverity());
    List<CheckedFile.Result> results = new ArrayList<>();
    List<Finding> shown = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      Finding finding = found.get(i);
      boolean old = settings.updateBaseline() || accepted.get(i);
      results.add(
          new CheckedFile.Result(
              keys.get(i),
              severity,
              messages.apply(finding),
              place(finding.site(), unit, state),
              place(finding.origin(), unit, state),
              finding.reader(),
              finding.steps(),
              old));
      if (!old && !settings.sarifOnly()) {
        shown.add(finding);
      }
    }
    String summary = check.getClass().getAnnotation(BugPattern.class).summary();
    checked.add(new CheckedFile(path, name, summary, results));
    return List.copyOf(shown);
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() != TaskEvent.Kind.COMPILATION || settings == null) {
      return;
    }
    try {
      if (settings.updateBaseline()) {
        Baseline.update(Objects.requireNonNull(settings.baseline()), checked);
      }
      if (settings.sarif() != null) {
        Sarif.update(settings.sarif(), settings, checked);
      }
    } catch (ReportException e) {
      fail(e);
    }
  }

  private void fail(ReportException problem) {
    trees.printMessage(
        Diagnostic.Kind.ERROR, "[ExecLint] " + problem.getMessage(), firstUnit, firstUnit);
  }

  private static int position(Tree tree) {
    return Math.max(0, ((JCTree) tree).pos().getPreferredPosition());
  }

  private static CheckedFile.Place place(Tree tree, CompilationUnitTree unit, VisitorState state) {
    LineMap lines = unit.getLineMap();
    CharSequence source = Objects.requireNonNull(state.getSourceCode());
    int position = Math.min(position(tree), source.length());
    long line = lines.getLineNumber(position);
    int start = (int) lines.getStartPosition(line);
    int end = position;
    while (end < source.length() && source.charAt(end) != '\n' && source.charAt(end) != '\r') {
      end++;
    }
    return new CheckedFile.Place(
        line, position - start + 1, source.subSequence(start, end).toString());
  }
}
