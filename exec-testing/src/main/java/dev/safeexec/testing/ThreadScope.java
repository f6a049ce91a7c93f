package dev.safeexec.testing;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.Command;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.os.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/** Decides which fakes serve a thread: those of the innermost open scope that it is in. */
final class ThreadScope {
  private static final InheritableThreadLocal<@Nullable ThreadScope> INNERMOST =
      new InheritableThreadLocal<>();

  @GuardedBy("ThreadScope.class")
  private static final List<FakePrograms> OPEN = new ArrayList<>();

  /** Null for real programs. */
  private final @Nullable FakePrograms programs;

  private final Thread opener = Thread.currentThread();
  private final @Nullable ThreadScope outer = current();
  private volatile boolean open;

  ThreadScope(@Nullable FakePrograms programs) {
    this.programs = programs;
  }

  void enter() {
    open = true;
    INNERMOST.set(this);
    synchronized (ThreadScope.class) {
      if (programs != null) {
        OPEN.add(programs);
        CommandInternals.overrideEngine(ThreadScope::engineFor);
      }
    }
  }

  /** Ends the scope for all its threads. Any thread may call it. */
  void leave() {
    open = false;
    if (INNERMOST.get() == this) {
      INNERMOST.set(outer);
    }
    synchronized (ThreadScope.class) {
      if (OPEN.remove(programs) && OPEN.isEmpty()) {
        CommandInternals.overrideEngine(null);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  private static @Nullable ThreadScope current() {
    Thread self = Thread.currentThread();
    // All tests share these threads, whichever one happened to make the JDK start them.
    boolean shared =
        self instanceof ForkJoinWorkerThread worker
            && worker.getPool() == ForkJoinPool.commonPool();
    ThreadScope scope = INNERMOST.get();
    while (scope != null && (!scope.open || (shared && scope.opener != self))) {
      scope = scope.outer;
    }
    return scope;
  }

  /** Returns null for the real engine. */
  private static @Nullable Engine engineFor(Command command) {
    ThreadScope scope = current();
    FakePrograms programs = scope != null ? scope.programs : onlyOpenOne(command);
    return programs == null ? null : new FakeEngine(programs, command);
  }

  private static synchronized @Nullable FakePrograms onlyOpenOne(Command command) {
    if (OPEN.size() > 1) {
      throw new AssertionError(
          command.argv()
              + " was not started, because "
              + OPEN.size()
              + " FakePrograms are open and the thread \""
              + Thread.currentThread().getName()
              + "\" belongs to none. Make the command with programs.command(), start the thread"
              + " after open(), or opt out with FakePrograms.real().");
    }
    return OPEN.isEmpty() ? null : OPEN.get(0);
  }
}
