package dev.safeexec.fork;

import org.jspecify.annotations.Nullable;

/**
 * The code that a forked JVM runs. The class needs a constructor without arguments, and its
 * declaration must name both message types.
 *
 * @param <I> the messages that the fork receives
 * @param <O> the messages that the fork sends
 */
public interface ForkMain<I extends @Nullable Object, O extends @Nullable Object> {
  /**
   * Runs on the fork's main thread. When it returns, the JVM exits, whatever other threads are
   * doing. An exception reaches the parent inside a {@link ForkExitException}.
   */
  void run(Channel<I, O> parent) throws Exception;
}
