package dev.safeexec.internal.run;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Feeds stdin from the caller's stream, or from a file that the child cannot be given directly. */
public final class SourceCopier {
  private static final int COPY_SIZE = 64 * 1024;

  /** How often to look whether an abandoned reader can be interrupted. */
  private static final int LOOKS = 10;

  private final Input input;
  private final AtomicBoolean opening = new AtomicBoolean();
  private volatile boolean abandoned;

  /** Present while it may be blocked in a read. */
  @GuardedBy("this")
  private @Nullable Thread reader;

  @GuardedBy("this")
  private int looks;

  /** Takes a {@link Input.FromStream} or a {@link Input.FromFile}. */
  public SourceCopier(Input input) {
    this.input = input;
  }

  void start(RunStreams streams) {
    Threads.execute(() -> copy(streams));
  }

  private void copy(RunStreams streams) {
    Throwable thrown = null;
    try {
      if (input instanceof Input.FromFile file) {
        copyFile(file.path(), streams);
      } else {
        copy(((Input.FromStream) input).stream(), streams);
      }
    } catch (Throwable e) {
      thrown = e;
    }
    while (true) {
      try {
        streams.sourceEnded(thrown);
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  private void copyFile(Path path, RunStreams streams) throws IOException, RunFailure {
    opening.set(true);
    try (InputStream in = abandoned ? InputStream.nullInputStream() : Files.newInputStream(path)) {
      opening.set(false);
      copy(in, streams);
    } finally {
      opening.set(false);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  private void copy(InputStream in, RunStreams streams) throws IOException, RunFailure {
    byte[] buffer = new byte[COPY_SIZE];
    int count = 0;
    while (count >= 0 && streams.feed(buffer, count) && noteReader(Thread.currentThread())) {
      try {
        count =
            in == System.in && in.markSupported()
                ? readShared(in, buffer, streams)
                : in.read(buffer);
      } finally {
        noteReader(null);
      }
    }
  }

  /** The application goes on to read System.in, so what arrives after the run must stay there. */
  private static int readShared(InputStream in, byte[] buffer, RunStreams streams)
      throws IOException {
    synchronized (in) {
      in.mark(1);
      int first = in.read();
      in.reset();
      return first < 0 || !streams.isStdinOpen() ? -1 : in.read(buffer);
    }
  }

  @CanIgnoreReturnValue
  private synchronized boolean noteReader(@Nullable Thread thread) {
    reader = thread;
    return !abandoned;
  }

  /**
   * Frees its thread where that does no harm. An interrupt would close a channel of the caller's,
   * so it is sent only to a thread that is waiting in Java code, as on a queue or a piped stream.
   */
  synchronized void abandon() {
    abandoned = true;
    if (input instanceof Input.FromFile file) {
      Fifos.unblock(file.path(), opening);
    }
    if (reader != null) {
      Thread.State state = reader.getState();
      if (input instanceof Input.FromFile
          || state == Thread.State.WAITING
          || state == Thread.State.TIMED_WAITING) {
        reader.interrupt();
      } else if (looks++ < LOOKS) {
        // It may be on its way to such a wait.
        Threads.schedule(this::abandon, Shortages.RETRY_NANOS);
      }
    }
  }
}
