package dev.safeexec.cluster;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.link.Frame;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The thread that passes one worker's messages to the user's handler, until the last. */
final class MessageReader<I extends @Nullable Object, O extends @Nullable Object> {
  private final Endpoint endpoint;
  private final Sender<I> sender;
  private final WireFormat<O> format;
  private final BiConsumer<? super Sender<I>, ? super O> handler;
  private final Thread thread;

  MessageReader(
      WorkerConnection<I, O> worker,
      WireFormat<O> format,
      BiConsumer<? super Sender<I>, ? super O> handler) {
    this.endpoint = worker.jvm().endpoint();
    this.sender = worker.asSender();
    this.format = format;
    this.handler = handler;
    Runnable readAll = this::readAll;
    this.thread = Threads.create("messages-" + worker.pid(), () -> Shortages.outlast(readAll));
  }

  void start() {
    thread.start();
  }

  private void readAll() {
    endpoint.link().setReceivingInLoop(true);
    for (Frame frame = next(); frame != Frame.END; frame = next()) {
      try {
        if (frame != null) {
          handler.accept(sender, endpoint.read(format, frame));
        }
      } catch (RuntimeException | Error e) {
        Threads.report(e);
      }
    }
    endpoint.release();
  }

  private @Nullable Frame next() {
    try {
      return endpoint.link().receive(Times.NEVER);
    } catch (InterruptedException leftByAHandler) {
      return null;
    }
  }

  boolean finished() {
    return thread.getState() == Thread.State.TERMINATED;
  }

  /** Whether the caller is the handler. */
  boolean isCaller() {
    return thread.equals(Thread.currentThread());
  }

  void awaitLast(long nanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
  }
}
