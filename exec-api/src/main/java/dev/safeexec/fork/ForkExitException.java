package dev.safeexec.fork;

import dev.safeexec.command.Result;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A forked JVM crashed, was killed, threw an exception, or exited while it was still needed. */
public final class ForkExitException extends ForkException {
  private static final long serialVersionUID = 1L;

  private final transient Result result;

  /** Creates an exception for a JVM that ended with this result. */
  public ForkExitException(String message, Result result, @Nullable Throwable cause) {
    super(message, cause);
    this.result = result;
  }

  /** Returns the exit code or signal, and the end of stderr. */
  public Result result() {
    return result;
  }

  /** Returns the exception that ended the JVM, if one did. It is also the cause. */
  public Optional<RemoteFailure> failure() {
    return getCause() instanceof RemoteFailure failure ? Optional.of(failure) : Optional.empty();
  }
}
