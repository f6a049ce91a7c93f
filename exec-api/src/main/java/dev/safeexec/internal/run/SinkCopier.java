package dev.safeexec.internal.run;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one stream to the caller's sinks. It has a thread of its own, so a sink that blocks
 * holds back its child and nothing else, not even that child's timeout.
 */
final class SinkCopier {
  private static final int FIRST_SIZE = 2 * 1024;
  private static final int BUSY_SIZE = 128 * 1024;

  private static final OutputStream[] INHERITED = {
    new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err)
  };

  private final List<OutputStream> streams = new ArrayList<>();
  private final List<OutputStream> files = new ArrayList<>();
  private final List<Consumer<? super String>> consumers = new ArrayList<>();
  private final Splitter splitter;
  private final Turns turns;

  // Guarded by the run's lock.
  private boolean busy;
  private @Nullable Thread thread;

  private volatile boolean abandoned;

  /**
   * The monitors by which one run's copiers take turns, since callers often give stdout and stderr
   * the same list or stream. Nothing else waits on them.
   */
  static final class Turns {
    private final Object lines = new Object();
    private final IdentityHashMap<OutputStream, Object> streams = new IdentityHashMap<>(2);

    Object forLines() {
      return lines;
    }

    synchronized Object forStream(OutputStream stream) {
      return streams.computeIfAbsent(stream, unused -> new Object());
    }
  }

  private SinkCopier(Launch launch, Turns turns) {
    this.turns = turns;
    splitter = new Splitter(launch.charset, launch.bufferLimit());
    splitter.splitAt(Splitter.LINES);
  }

  /** Opens the files among the destinations. Returns null if none of them needs a copier. */
  static @Nullable SinkCopier open(
      List<Destination> destinations, Launch launch, int stream, Turns turns)
      throws LaunchException {
    SinkCopier copier = new SinkCopier(launch, turns);
    for (Destination destination : destinations) {
      if (destination == Destination.Simple.INHERIT) {
        copier.streams.add(INHERITED[stream - 1]);
      } else if (destination instanceof Destination.ToStream to) {
        copier.streams.add(to.stream());
      } else if (destination instanceof Destination.ToLines to) {
        copier.consumers.add(to.consumer());
      } else if (destination instanceof Destination.ToFile to) {
        try {
          copier.files.add(
              to.append()
                  ? Files.newOutputStream(to.path(), CREATE, APPEND)
                  : Files.newOutputStream(to.path()));
        } catch (IOException e) {
          copier.discard();
          throw RedirectedFiles.cannotOpen(to.path(), e.toString());
        }
      }
    }
    copier.streams.addAll(copier.files);
    return copier.streams.isEmpty() && copier.consumers.isEmpty() ? null : copier;
  }

  /** Closes its files, after a failure that is reported elsewhere. */
  void discard() {
    for (OutputStream file : files) {
      try {
        file.close();
      } catch (IOException secondFailure) {
        // The first failure wins.
      }
    }
  }

  /** Starts its thread. Needs the run's lock. */
  void begin(Run run, Outlet outlet, Backlog backlog) {
    busy = run.execute(() -> copy(run, outlet, backlog));
    if (!busy) {
      discard();
      backlog.discard();
    }
  }

  boolean isBusy() {
    return busy;
  }

  /** A sink that stops its own child must not be waited for by that call. */
  void excuseIfCaller() {
    busy &= thread != Thread.currentThread();
  }

  /** Stops calling the sinks of a run that has ended without them. */
  void abandon() {
    abandoned = true;
    if (busy && thread != null) {
      thread.interrupt();
    }
  }

  private void copy(Run run, Outlet outlet, Backlog backlog) {
    Failure failure = null;
    try {
      byte[] buffer = new byte[FIRST_SIZE];
      for (int count; (count = read(run, backlog, buffer)) >= 0 && !abandoned; ) {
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
    } catch (Splitter.TooLongException e) {
      failure = outlet.tooLong("line");
    } catch (Throwable e) {
      failure = Failure.io(outlet.stage, "the sink of its " + outlet.name, e);
    }
    discard();
    run.lock.lock();
    try {
      busy = false;
      thread = null;
      backlog.discard();
      if (failure != null) {
        run.abort(failure);
      }
      run.advance();
    } finally {
      run.lock.unlock();
    }
  }

  private int read(Run run, Backlog backlog, byte[] buffer) throws RunFailure {
    run.lock.lock();
    try {
      thread = Thread.currentThread();
      return backlog.read(buffer, 0, buffer.length, Times.NEVER);
    } finally {
      run.lock.unlock();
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
