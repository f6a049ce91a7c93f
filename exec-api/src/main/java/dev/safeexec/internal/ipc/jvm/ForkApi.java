package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Result;
import dev.safeexec.internal.ipc.codec.MessageApi;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * The public types that this package hands to users, which are chiefly exceptions. They are
 * declared in the package above, which implements this interface with a class that has a
 * constructor without arguments.
 */
public interface ForkApi extends MessageApi {
  /** Creates the implementation that has this name. */
  static ForkApi load(String className) {
    try {
      Constructor<?> constructor = Class.forName(className).getDeclaredConstructor();
      constructor.setAccessible(true);
      return (ForkApi) constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The library's jar lacks " + className, e);
    }
  }

  /** Returns the exception for a failure that has no class of its own. */
  ExecException failed(String text, @Nullable Throwable cause);

  /** Returns the exception for something that did not come in time. */
  ExecException timedOut(String text);

  /** Returns the exception for a channel that has ended without a failure. */
  ExecException closed(String text);

  /** Returns the exception for a JVM that has ended. */
  ExecException exited(String text, Result result, @Nullable Throwable cause);

  /** Turns the report of another JVM's exception into one that can be thrown here. */
  ExecException remote(ExceptionReport report);

  /** Returns a copy of the settings of a fork's, pool's or cluster's builder, as they stand. */
  JvmSettings settingsOf(Object builder);

  /** Restores the thread's interrupt flag, and returns the exception for the wait that ended. */
  default ExecException interrupted(String awaited, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return failed("Interrupted while waiting for " + awaited + ".", cause);
  }
}
