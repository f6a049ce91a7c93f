package dev.safeexec.pool;

import org.jspecify.annotations.Nullable;

/**
 * Work that runs in a pooled JVM. The class needs a constructor without arguments, and its
 * declaration must name both types.
 *
 * <p>Each worker creates one instance as it starts, and runs one task at a time on its main thread,
 * so fields may hold what is costly to set up. An instance that is {@link AutoCloseable} is closed
 * when its worker is recycled or its pool is closed.
 *
 * @param <I> the input
 * @param <O> the result
 */
public interface Task<I extends @Nullable Object, O extends @Nullable Object> {
  /** Computes one result. An exception fails this task alone. */
  O run(I input) throws Exception;
}
