package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessSpec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Platform threads that launch for virtual ones, since {@code posix_spawn} blocks until exec. */
final class Launchers {
  private static final int COUNT = 2 * Runtime.getRuntime().availableProcessors();
  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(
          COUNT,
          COUNT,
          Threads.IDLE_MILLIS,
          TimeUnit.MILLISECONDS,
          new LinkedBlockingQueue<>(),
          Threads.factory("launcher"));

  static {
    POOL.allowCoreThreadTimeOut(true);
  }

  private Launchers() {}

  static List<OsProcess> start(LinuxEngine engine, List<ProcessSpec> stages)
      throws LaunchException {
    CompletableFuture<List<OsProcess>> started = new CompletableFuture<>();
    POOL.execute(
        () -> {
          try {
            started.complete(engine.start(stages));
          } catch (LaunchException | RuntimeException | Error e) {
            started.completeExceptionally(e);
          }
        });
    try {
      // Not interruptible: somebody must own the processes once they exist.
      return started.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof LaunchException failure) {
        throw failure;
      }
      throw e;
    }
  }
}
