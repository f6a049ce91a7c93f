package dev.safeexec.errorprone.reports;

import com.google.errorprone.BugPattern.SeverityLevel;
import dev.safeexec.errorprone.findings.FlowStep;
import java.nio.file.Path;
import java.util.List;

/**
 * What one check found in one source file, which may be nothing. It holds no trees, so it can be
 * kept until the compilation ends.
 *
 * @param summary what the check is about, in a line
 */
record CheckedFile(Path path, String check, String summary, List<Result> results) {

  /**
   * One finding.
   *
   * @param origin where the non-constant expression is
   * @param accepted whether it is in the baseline
   */
  record Result(
      Fingerprint fingerprint,
      SeverityLevel severity,
      String message,
      Place site,
      Place origin,
      String reader,
      List<FlowStep> steps,
      boolean accepted) {}

  /**
   * A place in the file, counted from 1.
   *
   * @param text the whole line
   */
  record Place(long line, long column, String text) {}
}
