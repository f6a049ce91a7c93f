package dev.safeexec.internal.os.unix;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A costly look at the machine's processes. Threads that ask while one is being taken all share the
 * next, so a thousand stops at once take a few dozen looks between them.
 */
final class SharedSnapshot<T> {
  /** Takes the look. Calls never overlap. */
  interface Source<T> {
    T take() throws IOException;
  }

  private final Source<T> source;

  @GuardedBy("this")
  private @Nullable T latest;

  @GuardedBy("this")
  private long begunAt;

  SharedSnapshot(Source<T> source) {
    this.source = source;
  }

  /** Returns a snapshot that was begun no earlier than that {@code nanoTime}. */
  synchronized T since(long notBefore) throws IOException {
    if (latest == null || begunAt - notBefore < 0) {
      long now = System.nanoTime();
      latest = source.take();
      begunAt = now;
    }
    return latest;
  }
}
