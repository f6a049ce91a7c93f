package dev.safeexec.errorprone;

import com.google.errorprone.BugPattern;
import dev.safeexec.errorprone.values.Rule;

/** Reports text that is not provably constant in a script for a shell or an interpreter. */
@BugPattern(
    summary = "Non-constant text becomes part of a script",
    severity = BugPattern.SeverityLevel.ERROR,
    linkType = BugPattern.LinkType.NONE,
    tags = "Security")
public final class ShellInjection extends CommandCheck {
  private static final long serialVersionUID = 1;

  /** Creates the check; Error Prone does so by service loading. */
  public ShellInjection() {
    super(Rule.SCRIPT, "%s is not constant and becomes part of a script that %s runs.");
  }
}
