package dev.safeexec.pool;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Task} that sends messages while it runs. Submit it with {@link WorkerPool#submit(Class,
 * Object, Consumer)} to receive them; any other way of submitting it drops them.
 *
 * @param <I> the input
 * @param <O> the result
 * @param <P> the progress messages, of any type that a result may have
 */
public interface ProgressTask<
        I extends @Nullable Object, O extends @Nullable Object, P extends @Nullable Object>
    extends Task<I, O> {
  /**
   * Computes one result. An exception fails this task alone.
   *
   * @param progress sends a copy of a message, and waits only while the listener is far behind. Any
   *     thread may call it. Once this method has ended, it throws {@link IllegalStateException}.
   */
  O run(I input, Consumer<P> progress) throws Exception;

  /** Runs the task in this JVM, and drops its progress. A pool never calls it. */
  @Override
  default O run(I input) throws Exception {
    return run(input, message -> {});
  }
}
