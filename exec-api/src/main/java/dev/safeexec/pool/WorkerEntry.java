package dev.safeexec.pool;

import dev.safeexec.internal.base.Times;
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

/**
 * What a pool's worker does. The kind of each frame that it gets is the index of a task class, and
 * it answers each one whose ticket it claims, in order.
 */
final class WorkerEntry implements EntryPoint {
  static final int RETURNED = 0;
  static final int THREW = 1;

  /** The task threw, and the worker exits, since other threads may have died of the same cause. */
  static final int OUT_OF_MEMORY = 2;

  @Override
  @SuppressWarnings("unchecked") // The wires were derived from each class's declaration.
  public void run(Endpoint pool, List<UserClass> programs) throws Throwable {
    List<Task<Object, Object>> tasks = new ArrayList<>();
    for (UserClass program : programs) {
      tasks.add((Task<Object, Object>) program.create());
    }
    Link link = pool.link();
    Tickets tickets = new Tickets(link.sharedArea());
    tickets.claim(-Tickets.COUNT); // Links the VarHandle now, not in the first task's time.
    link.raise(Flag.READY);
    long ticket = 0;
    for (Frame frame = next(link); frame != Frame.END; frame = next(link)) {
      UserClass program = programs.get(frame.kind());
      if (!tickets.claim(++ticket)) {
        pool.discard(program.input(), frame);
      } else if (!answer(pool, program, tasks.get(frame.kind()), frame)) {
        return;
      }
    }
    for (Task<Object, Object> task : tasks) {
      if (task instanceof AutoCloseable closeable) {
        closeable.close();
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
      Endpoint pool, UserClass program, Task<Object, Object> task, Frame frame)
      throws InterruptedException {
    try {
      Object result = task.run(pool.read(program.input(), frame));
      Thread.interrupted();
      pool.send(RETURNED, program.output(), result, Times.NEVER);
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
}
