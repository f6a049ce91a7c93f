package dev.safeexec.errorprone.reports;

/** A setting, baseline or report that cannot be used. The message becomes a compiler error. */
final class ReportException extends Exception {
  private static final long serialVersionUID = 1;

  ReportException(String message) {
    super(message);
  }
}
