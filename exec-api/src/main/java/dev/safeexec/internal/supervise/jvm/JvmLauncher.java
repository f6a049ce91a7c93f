package dev.safeexec.internal.supervise.jvm;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.supervise.Launcher;
import org.jspecify.annotations.Nullable;

/**
 * A launcher whose members are called workers, and whose failures are those of forks.
 *
 * @param <M> the kind of worker
 */
public interface JvmLauncher<M extends JvmMember> extends Launcher<M> {
  @Override
  default String name(int number) {
    return "Worker " + number;
  }

  @Override
  default ExecException failure(String message, @Nullable Throwable cause) {
    return new ForkException(message, cause);
  }
}
