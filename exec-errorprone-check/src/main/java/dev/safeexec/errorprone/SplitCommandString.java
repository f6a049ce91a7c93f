package dev.safeexec.errorprone;

import com.google.errorprone.BugPattern;
import dev.safeexec.errorprone.values.Rule;

/** Reports text that is not provably constant in a command line that is cut into words. */
@BugPattern(
    summary = "Non-constant text is in a command line that is cut into words",
    severity = BugPattern.SeverityLevel.ERROR,
    linkType = BugPattern.LinkType.NONE,
    tags = "Security")
public final class SplitCommandString extends CommandCheck {
  private static final long serialVersionUID = 1;

  /** Creates the check; Error Prone does so by service loading. */
  public SplitCommandString() {
    super(Rule.SPLIT, "%s is not constant and is in a command line that %s cuts into words.");
  }
}
