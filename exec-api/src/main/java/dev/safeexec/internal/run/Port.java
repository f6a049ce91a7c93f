package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Pollable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A pipe or process that a run waits on. All state is guarded by the run's lock. */
abstract class Port implements Runnable {
  final Run run;
  private boolean watched;

  Port(Run run) {
    this.run = run;
  }

  /** Returns what to wait for now, or null if nothing. */
  abstract @Nullable Pollable wanted();

  /** Does what can be done without blocking. */
  abstract void serve() throws IOException;

  /** Ends the run, because this port cannot be served. */
  abstract void failed(Throwable cause);

  final void serveIfWanted() {
    try {
      if (wanted() != null) {
        serve();
      }
    } catch (IOException | OutOfMemoryError e) {
      failed(e);
    }
  }

  /** Has an engine thread serve it when it is ready. */
  final void arm() {
    Pollable pollable = watched ? null : wanted();
    if (pollable != null) {
      try {
        pollable.watch(this);
        watched = true;
      } catch (IOException e) {
        failed(e);
      }
    }
  }

  /** The engine's call. It may come after the run's end, for what a child left behind. */
  @Override
  public final void run() {
    run.lock.lock();
    try {
      watched = false;
      serveIfWanted();
      run.advance();
      arm();
    } finally {
      run.lock.unlock();
    }
  }
}
