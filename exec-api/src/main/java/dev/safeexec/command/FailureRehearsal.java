package dev.safeexec.command;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.base.CallbackExecutor;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.stop.TreeStop;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Initializes the classes that a failure needs, while there is memory for that. A class whose
 * initializer meets a full heap is broken for the life of the JVM, and every later timeout with it.
 * This happens once, on the timer thread, and so only in a JVM that outlives a quick first command.
 */
final class FailureRehearsal implements Runnable {
  private static final long DELAY = 100 * MILLISECOND;
  private static final AtomicBoolean SCHEDULED = new AtomicBoolean();

  private FailureRehearsal() {}

  static void scheduleOnce() {
    if (!SCHEDULED.get() && !SCHEDULED.getAndSet(true)) {
      Threads.schedule(new FailureRehearsal(), DELAY);
    }
  }

  @Override
  public void run() {
    var stop = new TreeStop(List.of(), TreeStop.Opening.TERMINATE, 0, 0);
    var unusedNext = stop.step(0, true);
    Failure timeout =
        new Failure(Failure.Kind.TIMEOUT, Failure.WHOLE, MessageText.time(1), null, "TIMEOUT");
    var messages = new Messages(List.of(), List.of());
    var unusedException = messages.exception(Outcome.neverStarted("rehearsal", timeout), false);
    var unusedExecutor = CallbackExecutor.SHARED;
  }
}
