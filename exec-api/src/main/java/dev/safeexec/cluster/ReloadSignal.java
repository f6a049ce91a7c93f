package dev.safeexec.cluster;

import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.JvmSignal;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.net.IgnoredHangup;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cluster's reload on SIGHUP. The JVM has one handler, which all clusters share and the
 * last gives back.
 */
final class ReloadSignal {
  private static final List<ReloadSignal> SUBSCRIBERS = new CopyOnWriteArrayList<>();

  /** Guarded by the class. */
  private static @Nullable Object formerHandler;

  private final Runnable reload;
  private final AtomicBoolean due = new AtomicBoolean();

  ReloadSignal(Runnable reload) {
    this.reload = reload;
  }

  void subscribe() {
    synchronized (ReloadSignal.class) {
      if (SUBSCRIBERS.isEmpty()) {
        formerHandler = takeOver();
      }
      SUBSCRIBERS.add(this);
    }
  }

  void unsubscribe() {
    synchronized (ReloadSignal.class) {
      if (SUBSCRIBERS.remove(this) && SUBSCRIBERS.isEmpty()) {
        try {
          hangup().restore(formerHandler);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("The handler could be installed before", e);
        }
      }
    }
  }

  /** Signals that come during a reload ask for one more, since the code may be newer again. */
  private void request() {
    if (due.compareAndSet(false, true)) {
      Shortages.outlast(() -> Threads.execute(this::reloadWhenFree));
    }
  }

  private synchronized void reloadWhenFree() {
    due.set(false);
    reload.run(); // A failure goes to the uncaught exception handler.
  }

  private static Object takeOver() {
    try {
      JvmSignal hangup = hangup();
      Object former = hangup.install();
      // The JVM silently leaves the signal ignored if it was so at the start, as under nohup.
      if (former.toString().equals("SIG_IGN")) {
        if (!Engines.current().has(Capability.LINUX_SYSTEM_CALLS)) {
          throw new ForkException(
              "Cannot reload on SIGHUP, which this JVM was started to ignore. Start it without"
                  + " nohup, or call reload() yourself.");
        }
        IgnoredHangup.restore();
        hangup.install();
      }
      return former;
    } catch (ReflectiveOperationException e) {
      throw new ForkException(
          "Cannot reload on SIGHUP, which Windows lacks and -Xrs turns off. Call reload() yourself.",
          e);
    }
  }

  private static JvmSignal hangup() throws ReflectiveOperationException {
    return new JvmSignal("HUP", () -> SUBSCRIBERS.forEach(ReloadSignal::request));
  }
}
