package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.sandbox.Confinements;
import dev.safeexec.internal.os.linux.spawn.Streams;
import dev.safeexec.internal.os.unix.ProgramFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Starts the stages of one run, and undoes it all if one of them cannot start. */
final class PipelineLaunch {
  private final LinuxEngine engine;
  private final List<ProcessSpec> stages;
  private final boolean unattended;
  private final List<Holdings> begun;

  PipelineLaunch(LinuxEngine engine, List<ProcessSpec> stages, boolean unattended) {
    this.engine = engine;
    this.stages = stages;
    this.unattended = unattended;
    begun = new ArrayList<>(stages.size());
  }

  List<OsProcess> start() throws LaunchException {
    for (ProcessSpec stage : stages) {
      if (isConfined(stage) && Threads.onVirtualThread()) {
        return startOnPlatformThread();
      }
    }
    List<OsProcess> started = new ArrayList<>(stages.size());
    try {
      for (ProcessSpec stage : stages) {
        started.add(start(stage));
      }
      return started;
    } catch (LaunchException e) {
      Path program = stages.get(started.size()).program();
      throw (e.isInterpreterNotFound() ? ProgramFile.explainMissingInterpreter(program, e) : e)
          .atStage(started.size());
    } finally {
      if (started.size() < stages.size()) {
        undo();
      }
    }
  }

  private static boolean isConfined(ProcessSpec spec) {
    return spec.sandbox() != null || spec.limits() != null;
  }

  /** Holding a child blocks in native code, which a virtual thread must not. */
  private List<OsProcess> startOnPlatformThread() throws LaunchException {
    CompletableFuture<List<OsProcess>> started = new CompletableFuture<>();
    Threads.execute(() -> {
      try {
        started.complete(start());
      } catch (LaunchException | RuntimeException | Error e) {
        Shortages.outlast(() -> started.completeExceptionally(e));
      }
    });
    try {
      // Not interruptible: somebody must own the processes once they exist.
      return started.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof LaunchException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }

  private LinuxProcess start(ProcessSpec spec) throws LaunchException {
    Holdings held = new Holdings(engine.table, spec);
    LinuxProcess process = new LinuxProcess(held, spec.ownSession());
    held.fromPreviousStage = begun.isEmpty() ? null : begun.get(begun.size() - 1).toNextStage;
    begun.add(held);
    engine.table.add(held.root);
    if (spec.diesWithJvm()) {
      held.lifeline.open();
    }
    try (Plumbing plumbing = new Plumbing(engine.drain)) {
      Streams streams = plumbing.connect(spec, held);
      joinJob(spec, held);
      if (isConfined(spec)) {
        Path terminal = held.terminal == null ? null : Path.of(held.terminal.device());
        held.confinement = Confinements.open(spec, terminal);
        engine.starter.startConfined(held.confinement, streams, held.root, held.lifeline);
      } else {
        engine.starter.start(spec, streams, held.root, unattended);
        // From here on the child is loading, so this work costs the caller no time.
        held.lifeline.adopt(held.root.pid());
      }
      plumbing.closeChildEnds();
      plumbing.watchExit(held, engine.hasPidfd);
    }
    if (held.confinement != null) {
      held.confinement.started(process);
    }
    return process;
  }

  /** Has the child take part in the job control of the JVM's terminal. */
  private void joinJob(ProcessSpec spec, Holdings held) {
    if (engine.suspension == null) {
      return;
    }
    if (!spec.ownSession()) {
      held.jvmTerminal = engine.sharedTerminal().lend();
    } else if (spec.diesWithJvm()) {
      held.suspension = engine.suspension;
      held.suspension.add(held.root);
    }
  }

  /** Goes backwards, so that no stage takes a death for the end of its input. */
  private void undo() {
    while (!begun.isEmpty()) {
      try {
        begun.get(begun.size() - 1).abort();
        begun.remove(begun.size() - 1);
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }
}
