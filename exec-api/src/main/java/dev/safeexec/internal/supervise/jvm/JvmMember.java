package dev.safeexec.internal.supervise.jvm;

import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.MemberOutput;

/** A forked JVM under supervision. A subclass says how it drains. */
public abstract class JvmMember extends Member {
  /** How long a JVM that has nothing left to do may take to exit. */
  public static final long EXIT_NANOS = 5 * Times.SECOND;

  private final ForkedJvm jvm;
  private final MemberOutput output;

  /** Launches it, with its sinks redirected through {@code output}, which it comes to own. */
  protected JvmMember(int number, int restarts, JvmSpec spec, MemberOutput output) {
    super(number, restarts);
    this.output = output;
    try {
      this.jvm =
          ForkedJvm.launch(
              new JvmSpec(
                  spec.noun(),
                  spec.entry(),
                  spec.programs(),
                  spec.settings().withLastAdjustment(output::redirect),
                  spec.entryArgs()));
    } catch (RuntimeException | Error e) {
      output.close();
      throw e;
    }
  }

  /** The process and its link. */
  public final ForkedJvm jvm() {
    return jvm;
  }

  /** How it ended. Call it once it is dead. */
  public final ForkedJvm.Exit exit() {
    return jvm.awaitExit();
  }

  @Override
  public final long pid() {
    return jvm.child().pid();
  }

  @Override
  public final boolean alive() {
    return !jvm.link().gone();
  }

  @Override
  protected final void awaitReady() {
    jvm.awaitReady();
  }

  @Override
  protected final void awaitEnd() throws InterruptedException {
    var _ = jvm.link().awaitGone(Times.NEVER);
  }

  @Override
  protected final void stop() {
    // One whose link has closed is about to exit, and a stop would hide how it ended.
    if (alive()) {
      stopNow();
    }
    var _ = exit();
    output.close();
  }

  /** Stops its tree, and returns once that is dead or has proved unkillable. */
  protected final void stopNow() {
    try {
      jvm.stop();
    } catch (ExecException survivors) {
      Threads.report(survivors);
    }
  }

  @Override
  protected final ExecException causeOfDeath() {
    return jvm.failure("");
  }

  @Override
  protected final void wasLastOfItsSlot() {
    jvm.expectNoSuccessor();
  }
}
