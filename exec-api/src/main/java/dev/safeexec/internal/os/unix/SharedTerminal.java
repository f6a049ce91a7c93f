package dev.safeexec.internal.os.unix;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Threads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lends the JVM's terminal to interactive children, as a shell does. Ctrl-C reaches both them and
 * the JVM, so the JVM leaves it to them, and acts on it only if one dies of it. The terminal's
 * modes are put back unless the children ended well by themselves, as {@code stty} does.
 */
public final class SharedTerminal {
  /** Time for the JVM to deliver a Ctrl-C that a child has already acted on. */
  private static final long DELIVERY = 20 * MILLISECOND;

  /** How an engine reaches the terminal. */
  public interface Modes {
    /** Remembers the modes, or returns false if the JVM has no terminal. */
    boolean save();

    /** Puts them back, unless the JVM has been sent to the background. */
    void restore();
  }

  private final Modes modes;
  private final SignalHook interrupts = new SignalHook("INT", this::interrupted);

  // Guarded by this.
  private int loans;
  private boolean mustRestore;
  private boolean interruptHeld;
  private boolean diedOfInterrupt;

  public SharedTerminal(Modes modes) {
    this.modes = modes;
  }

  /** Call it before an interactive child starts. Returns null if the JVM has no terminal. */
  public synchronized @Nullable Loan lend() {
    Loan loan = new Loan();
    if (loans == 0) {
      if (!modes.save()) {
        return null;
      }
      mustRestore = false;
      interruptHeld = false;
      diedOfInterrupt = false;
      interrupts.install();
    }
    loans++;
    return loan;
  }

  private void interrupted() {
    synchronized (this) {
      if (loans > 0 && interrupts.isInstalled() && !diedOfInterrupt) {
        interruptHeld = true;
        return;
      }
    }
    interrupts.runFormer();
  }

  /** One child's use of the terminal. */
  public final class Loan {
    // Guarded by the outer object.
    private boolean ended;

    private Loan() {}

    /**
     * Ends it, once the child has been reaped or has failed to start. It may be repeated.
     *
     * @param endedWell whether the child exited with 0 without being stopped, or never ran
     * @param killedByInterrupt whether it died of SIGINT
     */
    public void end(boolean endedWell, boolean killedByInterrupt) {
      boolean exitNow;
      synchronized (SharedTerminal.this) {
        if (ended) {
          return;
        }
        if (loans == 1 && !interruptHeld) {
          awaitLateInterrupt();
        }
        mustRestore |= !endedWell;
        diedOfInterrupt |= killedByInterrupt;
        exitNow = interruptHeld && killedByInterrupt;
        if (loans == 1) {
          if (mustRestore) {
            modes.restore();
          }
          interrupts.remove();
        }
        interruptHeld &= !exitNow;
        loans--;
        ended = true;
      }
      if (exitNow) {
        passOnInterrupt();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // It only lets the handler's thread in.
  private void awaitLateInterrupt() {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, DELIVERY);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns once the shutdown has begun, so that the caller's failure does not come first. */
  private void passOnInterrupt() {
    Thread exit = Threads.create("interrupt", interrupts::runFormer);
    exit.setDaemon(false);
    exit.start();
    long start = System.nanoTime();
    while (exit.getState() == Thread.State.RUNNABLE && System.nanoTime() - start < SECOND) {
      LockSupport.parkNanos(MILLISECOND);
    }
  }
}
