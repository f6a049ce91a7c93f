package dev.safeexec.fork;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An exception that was thrown in another JVM, as data. Its class need not exist here, and is never
 * loaded. {@link #getStackTrace} gives the frames of the other JVM, and {@link #getCause} the
 * original's cause in the same form.
 */
public final class RemoteFailure extends ForkException {
  private static final long serialVersionUID = 1L;

  private final String className;
  private final @Nullable String remoteMessage;

  /** Creates the stand-in for an exception with this class name, message, stack and cause. */
  public RemoteFailure(
      String className,
      @Nullable String message,
      List<StackTraceElement> frames,
      @Nullable RemoteFailure cause) {
    super(message == null ? className : className + ": " + message, cause);
    this.className = className;
    this.remoteMessage = message;
    setStackTrace(frames.toArray(new StackTraceElement[0]));
  }

  /** Returns the name of the original's class, such as {@code java.io.IOException}. */
  public String className() {
    return className;
  }

  /** Returns the original's message, cut to 16,000 characters. */
  public Optional<String> remoteMessage() {
    return Optional.ofNullable(remoteMessage);
  }
}
