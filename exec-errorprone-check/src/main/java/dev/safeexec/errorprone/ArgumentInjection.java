package dev.safeexec.errorprone;

import com.google.errorprone.BugPattern;
import dev.safeexec.errorprone.values.Rule;

/** Reports a non-constant argument that a known program would read as an option. */
@BugPattern(
    summary = "A non-constant argument may be read as an option",
    severity = BugPattern.SeverityLevel.WARNING,
    linkType = BugPattern.LinkType.NONE,
    tags = "Security")
public final class ArgumentInjection extends CommandCheck {
  private static final long serialVersionUID = 1;

  /** Creates the check; Error Prone does so by service loading. */
  public ArgumentInjection() {
    super(
        Rule.OPTION, "%s is not constant, and %s reads it as an option if it starts with a dash.");
  }
}
