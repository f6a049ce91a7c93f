package dev.safeexec.internal.run;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/** What the holder of a spawned run can do to it, besides waiting. */
public final class Controls {
  private final Run run;

  /** Guarded by this. */
  private @Nullable CharsetEncoder encoder;

  /** A child's {@code onExit()}, by which the library reaches what {@code Child} does not offer. */
  public interface Holder {
    /** Returns the child's controls. */
    Controls controls();
  }

  public Controls(Run run) {
    this.run = run;
  }

  /** Returns the live stdout, or null if it was sent elsewhere. */
  public @Nullable LiveStream stdout() {
    return live(run.stages.get(run.stages.size() - 1).stdout);
  }

  /** Returns the live stderr, or null if it was sent elsewhere. */
  public @Nullable LiveStream stderr() {
    return live(run.stages.get(run.stages.size() - 1).stderr);
  }

  private @Nullable LiveStream live(@Nullable Outlet outlet) {
    Backlog backlog = outlet == null ? null : outlet.backlog;
    return outlet == null || backlog == null || backlog.copier != null
        ? null
        : new LiveStream(run, outlet, backlog);
  }

  /** Tells whether stdin is the caller's to write. */
  public boolean hasStdin() {
    return run.inlet != null && run.inlet.isCallers();
  }

  /**
   * Writes to stdin. Bytes for a child that no longer reads are dropped.
   *
   * @throws RunFailure if the run has failed
   */
  public void write(byte[] bytes, int offset, int length) throws IOException, RunFailure {
    boolean over;
    run.lock.lock();
    try {
      run.waits.failIfInterrupted();
      over =
          run.inlet != null
              && !run.inlet.write(bytes, offset, length)
              && run.deadlines.hasSettled();
    } finally {
      run.lock.unlock();
    }
    if (over) {
      Outcome outcome = run.waits.awaitEnd();
      if (outcome.failure() != null) {
        throw new RunFailure(outcome);
      }
    }
  }

  /** Encodes text for stdin. One encoder serves all calls, so a byte-order mark comes once. */
  public synchronized ByteBuffer encode(String text) throws CharacterCodingException {
    encoder = encoder == null ? run.stages.get(0).launch.charset.newEncoder() : encoder;
    ByteBuffer bytes =
        ByteBuffer.allocate((int) Math.ceil(encoder.maxBytesPerChar()) * text.length());
    CoderResult result = encoder.encode(CharBuffer.wrap(text.toCharArray()), bytes, false);
    if (!result.isUnderflow()) {
      result.throwException();
    }
    return bytes.flip();
  }

  /** Closes stdin, if it is the caller's. */
  public void closeStdin() {
    run.lock.lock();
    try {
      if (run.inlet != null && run.inlet.isCallers()) {
        run.inlet.closeForCaller();
      }
    } finally {
      run.lock.unlock();
    }
  }

  /** Tells whether any stage is still running. */
  public boolean isAlive() {
    run.lock.lock();
    try {
      boolean alive = !run.collectExits();
      run.advance();
      return alive;
    } finally {
      run.lock.unlock();
    }
  }

  /** Begins to stop the run, and does not wait. */
  public void requestStop() {
    run.requestStop(Failure.ON_REQUEST);
  }

  /** Begins to kill the whole tree, with no grace, and does not wait. */
  public void requestKill() {
    run.requestKill(Failure.ON_REQUEST);
  }

  /** Closes our end of a live stream of a running child, whose next write to it then fails. */
  public void hangUp(boolean stderr) {
    run.lock.lock();
    try {
      Stage last = run.stages.get(run.stages.size() - 1);
      Outlet outlet = stderr ? last.stderr : last.stdout;
      if (outlet != null && outlet.backlog != null && run.outcome() == null) {
        outlet.backlog.discard();
        outlet.close();
        run.advance();
      }
    } finally {
      run.lock.unlock();
    }
  }

  /** Signals each stage that is still running, in the order that {@link Stopping} does. */
  public void signal(String name) throws IOException {
    run.lock.lock();
    try {
      for (int i = run.stages.size() - 1; i >= 0; i--) {
        Stage stage = run.stages.get(i);
        if (!stage.exited()) {
          stage.process.signal(name);
        }
      }
    } finally {
      run.lock.unlock();
    }
  }
}
