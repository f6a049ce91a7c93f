package dev.safeexec.service;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.supervise.EventQueue;
import dev.safeexec.internal.supervise.Launcher;
import dev.safeexec.internal.supervise.MemberListener;
import dev.safeexec.internal.supervise.SharedSinks;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Launches a service's program for the supervisor, and follows what becomes of it. Thread-safe. */
final class ServiceState implements Launcher<ServiceProcess>, MemberListener<ServiceProcess> {
  private final ServiceSettings settings;
  private final SharedSinks sinks = new SharedSinks(false);
  private final EventQueue<ServiceEvent> events;

  private volatile long pid;

  /** Until the first start has succeeded, its caller is told of trouble. */
  private volatile boolean started;

  @GuardedBy("this")
  private @Nullable ServiceProcess ready;

  @GuardedBy("this")
  private @Nullable ExecException lastFailure;

  /** Set while the restart budget is spent. */
  @GuardedBy("this")
  private @Nullable ExecException outage;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private boolean endedByShutdown;

  ServiceState(ServiceSettings settings) {
    this.settings = settings;
    Consumer<ServiceEvent> fallback = this::printTrouble;
    this.events =
        new EventQueue<>(settings.onEvent().isEmpty() ? List.of(fallback) : settings.onEvent());
  }

  @Override
  public ServiceProcess launch(int number, int restarts) {
    return new ServiceProcess(restarts, settings, sinks.forMember());
  }

  @Override
  public String name(int number) {
    return settings.name();
  }

  @Override
  public ExecException failure(String message, @Nullable Throwable cause) {
    return new ServiceException(message, cause);
  }

  @Override
  public void started(ServiceProcess process) {
    pid = process.pid();
    events.publish(new ServiceEvent.Started(process.pid()));
  }

  @Override
  public synchronized void ready(ServiceProcess process) {
    events.publish(new ServiceEvent.Ready(process.pid()));
    started = true;
    ready = process;
    notifyAll();
  }

  @Override
  public void exited(ServiceProcess process) {
    ExecException failure = process.failure();
    synchronized (this) {
      ready = null;
      lastFailure = failure;
      endedByShutdown = process.endedByShutdown();
      notifyAll();
    }
    events.publish(
        new ServiceEvent.Exited(
            process.pid(),
            process.result().exitCode(),
            process.result().signal(),
            process.leaving(),
            Optional.ofNullable(failure)));
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.publish(new ServiceEvent.GaveUp(failure));
  }

  @Override
  public synchronized void slotsChanged(@Nullable ExecException reason) {
    outage = reason;
    notifyAll();
  }

  private void printTrouble(ServiceEvent event) {
    if (event instanceof ServiceEvent.Exited exit && started) {
      exit.failure().ifPresent(failure -> System.err.println(failure.getMessage()));
    } else if (event instanceof ServiceEvent.GaveUp gaveUp) {
      System.err.println(gaveUp.cause().getMessage());
    }
  }

  long pid() {
    return pid;
  }

  synchronized boolean isReady() {
    return ready != null && ready.serving();
  }

  synchronized long awaitReady(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    while (ready == null || !ready.serving()) {
      requireRestarts();
      if (closed || endedByShutdown) {
        throw new ServiceException(settings.name() + " has been closed.", null);
      }
      long left = Times.left(nanos, start);
      if (left <= 0) {
        String late = settings.name() + " was not ready within " + MessageText.time(nanos) + ".";
        throw new ServiceException(
            lastFailure == null ? late : late + " Last time: " + lastFailure.getMessage(),
            lastFailure);
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return ready.pid();
  }

  synchronized void awaitClosed() throws InterruptedException {
    while (!closed && !endedByShutdown) {
      requireRestarts();
      wait();
    }
  }

  @GuardedBy("this")
  private void requireRestarts() {
    if (outage != null) {
      throw new ServiceException(String.valueOf(outage.getMessage()), outage.getCause());
    }
  }

  /** Hears that the supervisor has been closed. */
  void close() {
    events.awaitDelivered();
    synchronized (this) {
      closed = true;
      notifyAll();
    }
  }
}
