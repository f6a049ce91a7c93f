package dev.safeexec.internal.os.linux;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An owned file descriptor that can be polled or watched. */
class Descriptor implements ConfinedTree.Watched {
  final int fd;
  final short events;

  // Both are guarded by the caller's serialization.
  private @Nullable EventLoop loop;
  private boolean closed;

  @GuardedBy("this")
  private @Nullable Runnable ready;

  Descriptor(int fd, short events) {
    this.fd = fd;
    this.events = events;
  }

  @Override
  public final void watch(Runnable ready) throws IOException {
    synchronized (this) {
      this.ready = ready;
    }
    if (loop == null) {
      loop = EventLoop.add(this);
    } else {
      loop.rearm(this);
    }
  }

  /** Runs the callback, if one is owed. It stays owed if it runs out of memory. */
  final void fire() {
    Runnable owed;
    synchronized (this) {
      owed = ready;
      ready = null;
    }
    try {
      if (owed != null) {
        owed.run();
      }
    } catch (OutOfMemoryError shortage) {
      synchronized (this) {
        ready = ready == null ? owed : ready;
      }
      throw shortage;
    }
  }

  final boolean isClosed() {
    return closed;
  }

  /** Closes it. It may be repeated, also after running out of memory. */
  @Override
  public void close() {
    if (!closed) {
      if (loop != null) {
        loop.remove(this);
      }
      Descriptors.close(fd);
      closed = true;
    }
  }
}
