package dev.safeexec.cluster;

import dev.safeexec.fork.RemoteFailure;
import dev.safeexec.internal.base.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Tells the listeners on a thread of their own, from which they may reload, scale or close. */
final class Events {
  private final List<Consumer<? super ClusterEvent>> listeners;
  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          0,
          1,
          Threads.IDLE_MILLIS,
          TimeUnit.MILLISECONDS,
          new LinkedBlockingQueue<>(),
          Threads.factory("cluster-events"));

  Events(List<Consumer<? super ClusterEvent>> listeners) {
    this.listeners = listeners.isEmpty() ? List.of(Events::printTrouble) : listeners;
  }

  void publish(ClusterEvent event) {
    thread.execute(() -> listeners.forEach(each -> Callbacks.run(() -> each.accept(event))));
  }

  /** Completes once the events so far have been told. */
  CompletableFuture<Void> told() {
    return CompletableFuture.runAsync(() -> {}, thread);
  }

  private static void printTrouble(ClusterEvent event) {
    if (event instanceof ClusterEvent.Exited exit
        && (!exit.requested() || exit.failure().orElse(null) instanceof RemoteFailure)) {
      String how =
          exit.signal()
              .map(signal -> "was killed by " + signal)
              .orElse("ended with exit code " + exit.exitCode());
      System.err.println("Worker " + exit.worker() + " (pid " + exit.pid() + ") " + how + ".");
      exit.failure().filter(RemoteFailure.class::isInstance).ifPresent(Throwable::printStackTrace);
    } else if (event instanceof ClusterEvent.GaveUp gaveUp) {
      System.err.println(gaveUp.cause().getMessage());
    }
  }
}
