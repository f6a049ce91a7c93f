package dev.safeexec.internal.base;

import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The library's threads. All are daemons, start on demand and end when idle. */
public final class Threads {
  /** How long an idle thread stays. */
  public static final int IDLE_MILLIS = 500;

  private Threads() {}

  /** Tells whether the caller is a virtual thread, which must not block in native code. */
  public static boolean onVirtualThread() {
    return Thread.currentThread().isVirtual();
  }

  /** Returns an unstarted daemon that takes no thread-local or class loader from its creator. */
  public static Thread create(String name, Runnable body) {
    Thread thread = new Thread(null, body, "safe-exec-" + name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  /** Returns a factory of threads as {@link #create} makes them. */
  public static ThreadFactory factory(String name) {
    return new Named(name);
  }

  /** Runs a task, which may block, on a thread of its own. */
  public static void execute(Runnable task) {
    Workers.POOL.execute(task);
  }

  /** Runs a short task once, on the timer thread, unless the returned alarm is closed first. */
  public static Alarm schedule(Runnable task, long nanos) {
    OneShot shot = new OneShot(task);
    shot.alarm.ringWithin(nanos);
    return shot.alarm;
  }

  /** Reports an exception as uncaught, on a thread that has to carry on. */
  public static void report(Throwable failure) {
    Thread self = Thread.currentThread();
    try {
      self.getUncaughtExceptionHandler().uncaughtException(self, failure);
    } catch (RuntimeException | Error handlerFailed) {
      // There is nobody left to tell, as when printing needs memory that is not there.
    }
  }

  private record Named(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable body) {
      return create(name, body);
    }
  }

  private static final class Workers {
    static final ThreadPoolExecutor POOL =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_MILLIS,
            TimeUnit.MILLISECONDS,
            new SynchronousQueue<>(),
            factory("worker"));
  }

  private static final class OneShot implements Runnable {
    final Runnable task;
    final Alarm alarm = Clock.system().newAlarm(this);

    OneShot(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      try {
        task.run();
      } catch (RuntimeException e) {
        report(e);
      }
      alarm.close();
    }
  }
}
