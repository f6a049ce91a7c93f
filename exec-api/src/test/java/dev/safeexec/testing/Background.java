package dev.safeexec.testing;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Runs blocking work on a thread of its own. The common pool may have just one, which {@link
 * Process#onExit} needs too.
 */
public final class Background {
  private Background() {}

  /** Starts the work. */
  public static CompletableFuture<Void> run(Runnable work) {
    return CompletableFuture.runAsync(work, Thread.ofPlatform().daemon()::start);
  }

  /** Starts the work. */
  public static <T> CompletableFuture<T> supply(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon()::start);
  }
}
