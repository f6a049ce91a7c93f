package dev.safeexec.cluster;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Result;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.RemoteFailure;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.ExitText;
import dev.safeexec.internal.net.Backend;
import dev.safeexec.internal.supervise.EventQueue;
import dev.safeexec.internal.supervise.MemberListener;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the relay, the message handler and the listeners in step with the supervisor's JVMs. */
final class WorkerTracker<I extends @Nullable Object, O extends @Nullable Object>
    implements MemberListener<WorkerConnection<I, O>> {
  private final ClusterSettings<I, O> settings;
  private final EventQueue<ClusterEvent> events;
  private final Consumer<@Nullable ExecException> onOutage;

  /** The backends of workers that have exited, whose last bytes a slow client may still need. */
  private final Set<Backend> departed = ConcurrentHashMap.newKeySet();

  private final Map<WorkerConnection<I, O>, MessageReader<I, O>> readers =
      new ConcurrentHashMap<>();

  WorkerTracker(ClusterSettings<I, O> settings, Consumer<@Nullable ExecException> onOutage) {
    this.settings = settings;
    this.onOutage = onOutage;
    Consumer<ClusterEvent> fallback = WorkerTracker::printTrouble;
    this.events =
        new EventQueue<>(settings.onEvent().isEmpty() ? List.of(fallback) : settings.onEvent());
  }

  @Override
  public void started(WorkerConnection<I, O> worker) {
    var handler = settings.onMessage();
    if (handler != null && !readers.containsKey(worker)) {
      readers.values().removeIf(MessageReader::finished);
      var reader = new MessageReader<I, O>(worker, settings.main().output(), handler);
      readers.put(worker, reader);
      try {
        reader.start();
      } catch (OutOfMemoryError noThread) {
        readers.remove(worker);
        throw noThread;
      }
    }
    events.publish(new ClusterEvent.Started(worker.number(), worker.pid()));
  }

  @Override
  public void ready(WorkerConnection<I, O> worker) {
    try {
      worker.route();
    } catch (ClosedChannelException clusterIsClosing) {
      return;
    } catch (IOException e) {
      throw new ForkException("Cannot relay to " + worker.jvm().name() + ": " + e.getMessage(), e);
    }
    events.publish(new ClusterEvent.Ready(worker.number(), worker.pid()));
  }

  @Override
  public void exited(WorkerConnection<I, O> worker) {
    Backend backend = worker.unroute();
    departed.removeIf(Backend::idle);
    if (backend != null) {
      departed.add(backend);
    }
    if (settings.onMessage() == null) {
      worker.jvm().endpoint().release();
    }
    Result result = worker.exit().result();
    events.publish(
        new ClusterEvent.Exited(
            worker.number(),
            worker.pid(),
            result.exitCode(),
            result.signal(),
            worker.leaving(),
            Optional.ofNullable(worker.failure())));
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.publish(new ClusterEvent.GaveUp(number, failure));
  }

  @Override
  public void slotsChanged(@Nullable ExecException outage) {
    onOutage.accept(outage);
  }

  /** Waits until clients have been sent all that departed workers wrote. */
  void awaitResponsesSent(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (Backend backend : departed) {
      var _ = backend.awaitIdle(Times.left(nanos, start));
    }
  }

  /** Waits until the user has had every message and event, unless a handler is the caller. */
  void awaitCallbacks(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    if (readers.values().stream().noneMatch(MessageReader::isCaller)) {
      for (MessageReader<I, O> reader : readers.values()) {
        reader.awaitLast(Times.left(nanos, start));
      }
      events.awaitDelivered(Times.left(nanos, start));
    }
  }

  private static void printTrouble(ClusterEvent event) {
    if (event instanceof ClusterEvent.GaveUp gaveUp) {
      System.err.println(gaveUp.cause().getMessage());
    } else if (event instanceof ClusterEvent.Exited exit) {
      ExecException failure = exit.failure().orElse(null);
      if (!exit.requested() || failure instanceof RemoteFailure) {
        String how = ExitText.of(exit.exitCode(), exit.signal());
        System.err.println("Worker " + exit.worker() + " (pid " + exit.pid() + ") " + how + ".");
      }
      if (failure instanceof RemoteFailure) {
        failure.printStackTrace();
      } else if (exit.requested() && failure instanceof ForkException) {
        System.err.println(failure.getMessage());
      }
    }
  }
}
