package dev.safeexec.internal.os.unix;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.JvmSignal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Handles a signal for a while, unless the application handles it. */
public final class SignalHook {
  private final String name;
  private final Runnable action;

  // Written under the lock.
  private volatile @Nullable JvmSignal signal;
  private volatile @Nullable Object former;

  @GuardedBy("this")
  private boolean installed;

  /** Takes a signal, named as in {@code INT}, and what to do about it on a thread of its own. */
  public SignalHook(String name, Runnable action) {
    this.name = name;
    this.action = action;
  }

  /** Starts to handle it, if it has the default action or the JVM's own handler, which exits. */
  public synchronized void install() {
    if (installed) {
      return;
    }
    try {
      if (signal == null) {
        signal = new JvmSignal(name, action);
      }
      // Replacing the handler is the only way to learn what it is.
      Object found = signal().install();
      if (!signal().isOurs(found)) {
        former = found;
      }
      String description = String.valueOf(former);
      installed = description.equals("SIG_DFL") || description.startsWith("java.lang.Terminator");
      if (!installed) {
        signal().restore(former);
      }
    } catch (ReflectiveOperationException unavailable) {
      // As under -Xrs, or in a runtime without jdk.unsupported. The signal keeps its usual effect.
    }
  }

  /** Puts back what was there, unless the application has installed a handler meanwhile. */
  public synchronized void remove() {
    try {
      if (installed) {
        Object found = signal().restore(former);
        if (!signal().isOurs(found)) {
          signal().restore(found);
        }
        installed = false;
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The handler could be installed before", e);
    }
  }

  public synchronized boolean isInstalled() {
    return installed;
  }

  /** Runs the handler that was there before, which may never return. */
  public void runFormer() {
    Object handler;
    // The signal may come before install() has noted what it replaced.
    synchronized (this) {
      handler = former;
    }
    signal().passTo(handler);
  }

  private JvmSignal signal() {
    return Objects.requireNonNull(signal);
  }
}
