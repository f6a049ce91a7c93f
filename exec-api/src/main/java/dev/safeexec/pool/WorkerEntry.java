package dev.safeexec.pool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.EntryPoint;
import dev.safeexec.internal.ipc.jvm.ForkedMain;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a pool's worker does. The kind of each frame that it gets is the index of a task class, and
 * it answers each one whose ticket it claims, in order. When the frames end, it closes its task
 * objects and raises {@code FINISHED} to say that it has.
 */
final class WorkerEntry implements EntryPoint {
  // The kinds of the frames that it sends.
  static final int RETURNED = 0;
  static final int THREW = 1;

  /** The task threw, and the worker exits, since other threads may have died of the same cause. */
  static final int OUT_OF_MEMORY = 2;

  /** The one kind that is not an answer. */
  static final int PROGRESS = 3;

  /** The place of the progress messages among the type arguments of {@link ProgressTask}. */
  static final int PROGRESS_TYPE = 2;

  @Override
  @SuppressWarnings("unchecked") // The formats were derived from each class's declaration.
  public void run(Endpoint pool, List<UserClass> classes) throws Throwable {
    List<Task<Object, Object>> tasks = new ArrayList<>();
    for (UserClass type : classes) {
      tasks.add((Task<Object, Object>) type.create());
    }
    Link link = pool.link();
    TaskTickets tickets = new TaskTickets(link.sharedArea());
    // Links the VarHandle now, not in the first task's time.
    var _ = tickets.claim(-TaskTickets.COUNT);
    link.raise(Flag.READY);
    long ticket = 0;
    for (Frame frame = next(link); frame != Frame.END; frame = next(link)) {
      UserClass type = classes.get(frame.kind());
      if (!tickets.claim(++ticket)) {
        pool.discard(type.input(), frame);
      } else if (!answer(pool, type, tasks.get(frame.kind()), frame)) {
        return;
      }
    }
    close(tasks, 0);
    link.raise(Flag.FINISHED);
  }

  /** Closes the tasks from an index on, last first, and every one whatever the others throw. */
  @SuppressWarnings("try")
  private static void close(List<Task<Object, Object>> tasks, int from) throws Exception {
    if (from < tasks.size()) {
      try (AutoCloseable task = tasks.get(from) instanceof AutoCloseable it ? it : null) {
        close(tasks, from + 1);
      }
    }
  }

  private static Frame next(Link link) {
    while (true) {
      try {
        Frame frame = link.receive(Times.NEVER);
        if (frame != null) {
          return frame;
        }
      } catch (InterruptedException late) {
        // Meant for a task that has already ended.
      }
    }
  }

  /** Runs one task, and returns whether the worker is fit for another. */
  private static boolean answer(
      Endpoint pool, UserClass type, Task<Object, Object> task, Frame frame)
      throws InterruptedException {
    try {
      Object result = compute(pool, type, task, pool.read(type.input(), frame));
      Thread.interrupted();
      pool.send(RETURNED, type.output(), result, Times.NEVER);
      return true;
    } catch (Throwable thrown) {
      boolean fatal = thrown instanceof OutOfMemoryError;
      if (fatal) {
        ForkedMain.releaseReserve();
      }
      Thread.interrupted();
      byte[] report = ExceptionReport.of(thrown).toBytes();
      pool.link().send(fatal ? OUT_OF_MEMORY : THREW, report, report.length, Times.NEVER);
      return !fatal;
    }
  }

  @SuppressWarnings("unchecked")
  private static Object compute(
      Endpoint pool, UserClass type, Task<Object, Object> task, Object input) throws Exception {
    if (!(task instanceof ProgressTask)) {
      return task.run(input);
    }
    try (ProgressSender progress = new ProgressSender(pool, type.format(PROGRESS_TYPE))) {
      return ((ProgressTask<Object, Object, Object>) task).run(input, progress);
    }
  }

  /** One task's progress. The lock keeps a straggler's message out of the next task's. */
  private static final class ProgressSender implements Consumer<Object>, AutoCloseable {
    private final Endpoint pool;
    private final WireFormat<Object> format;

    @GuardedBy("this")
    private boolean ended;

    ProgressSender(Endpoint pool, WireFormat<Object> format) {
      this.pool = pool;
      this.format = format;
    }

    @Override
    public synchronized void accept(Object message) {
      if (ended) {
        throw new IllegalStateException("The task has ended, so its progress goes nowhere.");
      }
      try {
        pool.send(PROGRESS, format, message, Times.NEVER);
      } catch (InterruptedException e) {
        throw ForkInternals.interrupted("the progress listener", e);
      }
    }

    @Override
    public synchronized void close() {
      ended = true;
    }
  }
}
