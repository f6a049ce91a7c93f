package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.SandboxSpec;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import dev.safeexec.internal.os.linux.spawn.Confinement.HeldChild;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Joins a process's sandbox and its limits, of which it has one or both. */
final class ConfinedProcess implements Confinement {
  // The engine serializes calls.
  private ProcessSpec spec;
  private @Nullable Enclosure enclosure;
  private @Nullable LimitKeeper keeper;

  ConfinedProcess(ProcessSpec spec) {
    this.spec = spec;
  }

  void prepare(@Nullable Path terminal) throws LaunchException {
    SandboxSpec sandbox = spec.sandbox();
    if (sandbox != null) {
      enclosure = new Enclosure(spec, sandbox);
      spec = enclosure.prepare(terminal);
    }
    LimitsSpec limits = spec.limits();
    if (limits != null) {
      if (!spec.diesWithJvm() && LimitKeeper.needsSamples(limits)) {
        throw LaunchException.unsupported(
            "the JVM enforces cpuTime, processes and, without a cgroup, memory, and a detached command outlives it. Drop those limits, or detached().");
      }
      keeper = new LimitKeeper(limits);
    }
  }

  @Override
  public ProcessSpec spec() {
    return spec;
  }

  /** Leaves the child stopped, so that it does not run before it is watched. */
  @Override
  public int spawn(SpawnCall call, HeldChild held) throws LaunchException {
    HeldChild atGate =
        pid -> {
          held.adopt(pid);
          if (keeper != null) {
            keeper.applyTo(pid);
          }
          if (enclosure != null) {
            Enclosure.forbidCoreDumps(pid);
          }
        };
    try {
      if (enclosure != null) {
        return enclosure.start(call, atGate);
      }
      try (FifoGate gate = new FifoGate()) {
        return HeldLaunch.start(call, gate, atGate);
      }
    } catch (ErrnoException e) {
      throw e.failedStart("it cannot be confined", "");
    }
  }

  @Override
  public void started(ConfinedTree tree) throws LaunchException {
    if (enclosure != null) {
      enclosure.supervise(tree);
    }
    if (keeper != null) {
      keeper.watch(tree);
    }
    HeldLaunch.resume((int) tree.pid());
    if (enclosure != null) {
      enclosure.closeRulesets();
    }
  }

  @Override
  public boolean isSurelyEmpty() {
    return enclosure != null && enclosure.isSurelyEmpty();
  }

  @Override
  public @Nullable ResourceUse resourceUse(@Nullable ResourceUse waited) {
    ResourceUse own = waited == null ? null : JvmPeak.removeFrom(waited);
    return keeper == null ? own : keeper.use(own);
  }

  @Override
  public @Nullable PassedLimit passedLimit(Exit exit, @Nullable ResourceUse waited) {
    return keeper == null ? null : keeper.passedLimit(exit, waited);
  }

  @Override
  public void release() {
    if (keeper != null) {
      keeper.release();
    }
    if (enclosure != null) {
      enclosure.release();
    }
  }
}
