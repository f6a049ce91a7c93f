package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An owned file descriptor that can be polled or watched. */
abstract class Descriptor implements Pollable {
  static final short READABLE = 1;
  static final short WRITABLE = 4;

  static final int O_NONBLOCK = 04000;
  static final int O_CLOEXEC = 02000000;
  static final int F_SETFL = 4;

  final int fd;
  final short events;

  // Both are guarded by the caller's serialization.
  private @Nullable EventLoop loop;
  private boolean closed;

  /** Written before each arming, and read by the event thread. */
  volatile @Nullable Runnable ready;

  Descriptor(int fd, short events) {
    this.fd = fd;
    this.events = events;
  }

  @Override
  public final void watch(Runnable ready) throws IOException {
    this.ready = ready;
    if (loop == null) {
      loop = EventLoop.add(this);
    } else {
      loop.rearm(this);
    }
  }

  final void closeDescriptor() {
    if (!closed) {
      closed = true;
      if (loop != null) {
        loop.remove(this);
      }
      Syscall.CLOSE.call(fd);
    }
  }
}
