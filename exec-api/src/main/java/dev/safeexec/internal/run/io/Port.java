package dev.safeexec.internal.run.io;

import dev.safeexec.internal.os.Pollable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A pipe or process that a run waits on. */
public abstract class Port implements Runnable {
  /** Takes the run's lock, and serves a port that the engine found ready. */
  public interface Listener {
    void portReady(Port port);
  }

  /** Present while the engine is watching. The engine's thread clears it without the lock. */
  private volatile @Nullable Listener listener;

  /** Returns what to wait for now, or null if nothing. */
  public abstract @Nullable Pollable wanted();

  /** Does what can be done without blocking. */
  protected abstract void serve() throws IOException;

  /** Ends the run, because this port cannot be served. */
  protected abstract void failed(Throwable cause);

  public final void serveIfWanted() {
    try {
      if (wanted() != null) {
        serve();
      }
    } catch (IOException e) {
      failed(e);
    }
  }

  /** Has the engine call the listener once, when this is ready. */
  public final void watch(Listener whenReady) {
    Pollable pollable = listener == null ? wanted() : null;
    if (pollable == null) {
      return;
    }
    listener = whenReady;
    try {
      pollable.watch(this);
    } catch (IOException e) {
      listener = null;
      failed(e);
    } catch (OutOfMemoryError e) {
      listener = null;
      throw e;
    }
  }

  /** The engine's call. It may come after the run's end, for what a child left behind. */
  @Override
  public final void run() {
    Listener waiting = listener;
    listener = null;
    if (waiting != null) {
      waiting.portReady(this);
    }
  }
}
