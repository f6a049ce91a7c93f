package dev.safeexec.internal.os.linux.spawn;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.tree.Marker;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One unconfined launch, which the caller makes itself or hands to a launcher thread. */
final class Launch {
  final SpawnCall call;
  final Streams streams;
  final TreeRoot root;
  private final @Nullable Marker marker;
  private final Thread caller = Thread.currentThread();

  // Written before done.
  private int result;
  private @Nullable Throwable failure;
  private volatile boolean done;

  /** Takes a call that lacks its streams, and no marker for a child that is to have no mark. */
  Launch(SpawnCall call, Streams streams, TreeRoot root, @Nullable Marker marker) {
    this.call = call;
    this.streams = streams;
    this.root = root;
    this.marker = marker;
  }

  /** Makes the call on a thread that shares the JVM's descriptors. */
  int inSharedTable() throws LaunchException {
    call.connect(streams);
    call.closeFrom(Streams.COUNT);
    return invoke();
  }

  /** Makes the call on a thread whose table holds these sources, and nothing that survives exec. */
  int inPrivateTable(int[] sources) throws LaunchException {
    call.connect(
        streams.terminal() != null ? streams : Streams.of(sources[0], sources[1], sources[2]));
    return invoke();
  }

  private int invoke() {
    long mark = marker == null ? Marker.NONE : marker.next();
    int pid = 0;
    try {
      if (marker != null) {
        marker.open(mark);
      }
      pid = call.invoke();
      if (pid > 0) {
        root.started(pid, mark);
      }
      return pid;
    } finally {
      if (marker != null) {
        marker.finish(mark, pid);
      }
    }
  }

  /** Hands the outcome to the caller. It allocates nothing. */
  void complete(int pidOrErrno, @Nullable Throwable thrown) {
    result = pidOrErrno;
    failure = thrown;
    done = true;
    LockSupport.unpark(caller);
  }

  boolean isDone() {
    return done;
  }

  /** Returns the pid or a negated errno, or throws what the launcher caught. */
  int result() throws LaunchException {
    if (failure instanceof LaunchException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
    return result;
  }
}
