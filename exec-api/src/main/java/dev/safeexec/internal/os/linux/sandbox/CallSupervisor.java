package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;

/**
 * Answers the calls that a tree's filter hands to the JVM. It has a thread only while calls come.
 * Once it is closed, or the JVM is gone, those calls fail with ENOSYS.
 */
final class CallSupervisor {
  /** How long the thread waits for the next call; tar makes several for each file. */
  private static final long LINGER = 2 * Times.MILLISECOND;

  private final OpenFile listener;
  private final ConfinedTree.Watched watched;
  private final WriteGrants grants;
  private final ConfinedTree tree;

  // Guarded by this. While a thread serves, it is the one to close the descriptors.
  private boolean serving;
  private boolean closed;

  /** Takes over the listener and the grants. */
  CallSupervisor(OpenFile listener, WriteGrants grants, ConfinedTree tree) {
    this.listener = listener;
    this.grants = grants;
    this.tree = tree;
    watched = tree.adopt(listener.fd());
  }

  synchronized void watch() throws IOException {
    watched.watch(this::wake);
  }

  /** Runs on the event loop, which must not wait for a file system. */
  private synchronized void wake() {
    if (closed || serving) {
      return;
    }
    int events = listener.poll(0);
    if (events != Descriptors.POLLHUP) {
      serving = true;
      try {
        Threads.execute(this::serve);
      } catch (OutOfMemoryError noThread) {
        serving = false;
        Threads.schedule(this::wake, Times.MILLISECOND);
      }
    }
  }

  private void serve() {
    try {
      while (!isClosed() && (listener.poll(LINGER) & Descriptors.POLLIN) != 0) {
        answer(new WaitingCall(listener));
      }
    } catch (ErrnoException withdrawn) {
      // A signal cut the call short. If it is restarted, the listener is ready again.
    } finally {
      rest();
    }
  }

  private void answer(WaitingCall call) {
    int errno = Errno.EBADF; // For the gate's call, which means nothing any more.
    try {
      for (ProcessCall kind : ProcessCall.values()) {
        if (kind.number == call.number()) {
          kind.requireInside(call, tree);
          call.proceed();
          return;
        }
      }
      for (MetadataCall kind : MetadataCall.values()) {
        if (kind.number == call.number()) {
          MetadataCalls.make(call, kind, grants);
          errno = 0;
        }
      }
    } catch (ErrnoException e) {
      errno = e.errno;
    } catch (RuntimeException | Error e) {
      call.answer(Errno.ENOMEM);
      throw e;
    }
    call.answer(errno);
  }

  /** Tells whether no process has the filter any more. Before Linux 6.11 a zombie still has it. */
  synchronized boolean hasNoCallers() {
    return !closed && listener.poll(0) == Descriptors.POLLHUP;
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized void rest() {
    serving = false;
    if (closed) {
      closeDescriptors();
      return;
    }
    try {
      watch();
    } catch (IOException e) {
      // Calls that fail are better than calls that hang.
      close();
    }
  }

  synchronized void close() {
    closed = true;
    if (!serving) {
      closeDescriptors();
    }
  }

  private void closeDescriptors() {
    watched.close();
    grants.close();
  }
}
