package dev.safeexec.internal.run.outcome;

/** Carries a failed outcome up to the public API, which turns it into the exception users see. */
public final class RunFailure extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Outcome outcome;

  public RunFailure(Outcome outcome) {
    super(null, null, false, false);
    this.outcome = outcome;
  }

  public Outcome outcome() {
    return outcome;
  }
}
