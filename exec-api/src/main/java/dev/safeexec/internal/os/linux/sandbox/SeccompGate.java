package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Restricts the spawning thread, and holds its child in a call that the filter hands to us. */
abstract class SeccompGate implements Gate {
  private static final int PR_SET_NO_NEW_PRIVS = 38;

  /** Only a spawn that fails early needs this, and it usually hangs up the listener at once. */
  private static final long RECHECK = 20 * Times.MILLISECOND;

  private final List<Ruleset> layers;
  private final Filter filter;

  /** Set by the spawning thread before it is prepared; then the caller's. */
  private volatile @Nullable OpenFile listener;

  private @Nullable WaitingCall waiting;

  // Set by the caller, for the spawning thread.
  private volatile boolean rulesComplete;
  private volatile boolean abandoned;

  SeccompGate(List<Ruleset> layers, Filter filter) {
    this.layers = layers;
    this.filter = filter;
  }

  /** Without the filter this call fails, so a child that escaped it never reaches exec. */
  @Override
  public void addTo(SpawnCall call) throws LaunchException {
    call.fchdir(FilterTable.GATE);
  }

  /** Adds the last rules. That takes as long as the kernel needs to compile the filter. */
  abstract void completeRules() throws ErrnoException;

  @Override
  public final void prepareMeanwhile() throws ErrnoException {
    completeRules();
    rulesComplete = true;
  }

  @Override
  public void prepareThread() throws ErrnoException {
    ErrnoException.check(Syscall.PRCTL.call(PR_SET_NO_NEW_PRIVS, 1));
    Capabilities.dropAll();
    listener = new OpenFile(filter.installOnThisThread());
    for (int round = 0; !rulesComplete; round++) {
      if (abandoned) {
        throw new ErrnoException(Errno.EINTR);
      }
      SpawningThread.pause(round);
    }
    for (Ruleset layer : layers) {
      layer.restrictThisThread();
    }
  }

  @Override
  public int awaitChild(SpawningThread thread) {
    OpenFile calls = Objects.requireNonNull(listener);
    while (!thread.isDone()) {
      WaitingCall call = next(calls);
      if (call != null && (int) call.argument(0) == FilterTable.GATE) {
        waiting = call;
        return call.thread();
      } else if (call != null) {
        call.answer(Errno.EPERM);
      }
    }
    return 0;
  }

  private static @Nullable WaitingCall next(OpenFile calls) {
    try {
      return (calls.poll(RECHECK) & Descriptors.POLLIN) == 0 ? null : new WaitingCall(calls);
    } catch (ErrnoException withdrawn) {
      return null;
    }
  }

  @Override
  public void open() {
    Objects.requireNonNull(waiting).answer(0);
  }

  @Override
  public void abandon(SpawningThread thread) {
    abandoned = true;
    if (waiting != null || (thread.awaitPrepared() && awaitChild(thread) != 0)) {
      Objects.requireNonNull(waiting).answer(Errno.EPERM);
    }
  }

  /** Hands over the listener, after a launch that succeeded. */
  OpenFile takeListener() {
    OpenFile taken = Objects.requireNonNull(listener);
    listener = null;
    return taken;
  }

  @Override
  public void close() {
    if (listener != null) {
      takeListener().close();
    }
  }
}
