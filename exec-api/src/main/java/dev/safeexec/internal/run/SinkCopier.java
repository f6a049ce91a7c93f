package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.Splitter;
import dev.safeexec.internal.run.io.StreamName;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one stream to the caller's sinks. It has a thread of its own, so a sink that blocks
 * holds back its child and nothing else, not even that child's timeout.
 */
public final class SinkCopier {
  private static final int FIRST_SIZE = 2 * 1024;
  private static final int BUSY_SIZE = 128 * 1024;
  private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
  private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

  private final List<OutputStream> streams = new ArrayList<>();
  private final List<OutputStream> files = new ArrayList<>();
  private final List<Consumer<? super String>> consumers = new ArrayList<>();

  /** Opened on the copier's own thread, since that blocks until they have a reader. */
  private final List<Destination.ToFile> fifos = new ArrayList<>();

  private final AtomicBoolean opening = new AtomicBoolean();
  private final Splitter splitter;
  private final int limit;
  private final Turns turns;

  private volatile boolean started;
  private volatile boolean busy;
  private volatile boolean abandoned;

  @GuardedBy("this")
  private @Nullable Thread thread;

  /**
   * The monitors by which one run's copiers take turns, since callers often give stdout and stderr
   * the same list or stream. Nothing else waits on them.
   */
  public static final class Turns {
    private final Object lines = new Object();
    private final IdentityHashMap<OutputStream, Object> streams = new IdentityHashMap<>(2);

    Object forLines() {
      return lines;
    }

    synchronized Object forStream(OutputStream stream) {
      return streams.computeIfAbsent(stream, _ -> new Object());
    }
  }

  private SinkCopier(StageSettings settings, Turns turns) {
    this.turns = turns;
    limit = settings.bufferLimit();
    splitter = new Splitter(settings.get(Setting.CHARSET), limit);
    splitter.splitAt(Splitter.LINES);
  }

  /** Opens the files among the destinations. Returns null if none of them needs a copier. */
  public static @Nullable SinkCopier open(
      List<Destination> destinations, StageSettings settings, boolean isStdout, Turns turns)
      throws LaunchException {
    SinkCopier copier = new SinkCopier(settings, turns);
    for (Destination destination : destinations) {
      if (destination == Destination.Simple.INHERIT) {
        copier.streams.add(isStdout ? STDOUT : STDERR);
      } else if (destination instanceof Destination.ToStream to) {
        copier.streams.add(to.stream());
      } else if (destination instanceof Destination.ToLines to) {
        copier.consumers.add(to.consumer());
      } else if (destination instanceof Destination.ToFile to && Fifos.isFifo(to.path())) {
        copier.fifos.add(to);
      } else if (destination instanceof Destination.ToFile to) {
        try {
          copier.openFile(to);
        } catch (IOException e) {
          copier.discard();
          throw LaunchException.redirectFailed("cannot open " + to.path() + ": " + e + ".");
        }
      }
    }
    boolean idle = copier.streams.isEmpty() && copier.consumers.isEmpty() && copier.fifos.isEmpty();
    return idle ? null : copier;
  }

  private void openFile(Destination.ToFile to) throws IOException {
    OutputStream file =
        to.append()
            ? Files.newOutputStream(to.path(), CREATE, APPEND)
            : Files.newOutputStream(to.path());
    files.add(file);
    streams.add(file);
  }

  /** Closes its files, after a failure that is reported elsewhere. */
  public void discard() {
    for (OutputStream file : files) {
      try {
        file.close();
      } catch (IOException secondFailure) {
        // The first failure wins.
      }
    }
  }

  /** Starts its thread. The caller holds the run's lock, for which the thread waits. */
  void start(RunStreams run, OutputPipe output) {
    opening.set(!fifos.isEmpty());
    Threads.execute(() -> copyThenReport(run, output));
    busy = true;
    started = true;
  }

  boolean isBusy() {
    return busy;
  }

  /** Notes, under the run's lock, that it has finished. */
  void finished() {
    busy = false;
  }

  synchronized void excuseIfCaller() {
    if (thread == Thread.currentThread()) {
      busy = false;
    }
  }

  /** Stops calling the sinks of a run that has ended without them. */
  synchronized void abandon() {
    abandoned = true;
    if (!started) {
      discard();
      return;
    }
    if (busy && thread != null) {
      thread.interrupt();
    }
    for (Destination.ToFile fifo : fifos) {
      Fifos.unblock(fifo.path(), opening);
    }
  }

  private synchronized void noteThread(@Nullable Thread current) {
    thread = current;
  }

  private void copyThenReport(RunStreams run, OutputPipe output) {
    Throwable thrown = null;
    noteThread(Thread.currentThread());
    try {
      copy(run, output);
    } catch (Throwable e) {
      thrown = e;
    }
    opening.set(false);
    noteThread(null);
    while (true) {
      try {
        discard();
        run.sinkEnded(this, output, explain(thrown, output.name()));
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  private @Nullable Failure explain(@Nullable Throwable thrown, StreamName name) {
    if (thrown instanceof Splitter.TooLongException) {
      return name.tooLong("line", limit);
    }
    return thrown == null ? null : name.sinkFailed(thrown);
  }

  private void copy(RunStreams run, OutputPipe output)
      throws IOException, RunFailure, Splitter.TooLongException {
    for (Destination.ToFile fifo : fifos) {
      openFile(fifo);
    }
    opening.set(false);
    byte[] buffer = new byte[FIRST_SIZE];
    for (int count;
        (count = run.read(output, buffer, 0, buffer.length, NEVER, true)) >= 0 && !abandoned; ) {
      deliver(buffer, count);
      buffer = count == buffer.length && count < BUSY_SIZE ? new byte[BUSY_SIZE] : buffer;
    }
    String last = consumers.isEmpty() ? null : splitter.last();
    if (last != null) {
      synchronized (turns.forLines()) {
        accept(last);
      }
    }
    for (OutputStream file : files) {
      file.close();
    }
  }

  private void deliver(byte[] bytes, int count) throws IOException, Splitter.TooLongException {
    for (OutputStream stream : streams) {
      synchronized (turns.forStream(stream)) {
        stream.write(bytes, 0, count);
        stream.flush();
      }
    }
    for (int fed = 0; fed < count && !consumers.isEmpty(); ) {
      fed += splitter.feed(bytes, fed, count - fed);
      synchronized (turns.forLines()) {
        for (String line = splitter.next(); line != null; line = splitter.next()) {
          accept(line);
        }
      }
    }
  }

  private void accept(String line) {
    for (int i = 0; i < consumers.size() && !abandoned; i++) {
      consumers.get(i).accept(line);
    }
  }
}
