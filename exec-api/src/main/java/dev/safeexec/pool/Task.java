package dev.safeexec.pool;

/** Work that runs in a pooled JVM. */
public interface Task<I, O> {
  /** Computes one result. An exception fails this task alone. */
  O run(I input) throws Exception;
}
