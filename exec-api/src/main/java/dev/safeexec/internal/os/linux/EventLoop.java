package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one epoll thread, which serves every child that no caller is attending to. */
final class EventLoop implements Runnable {
  private static final int CTL_ADD = 1;
  private static final int CTL_MOD = 3;
  private static final int ONESHOT = 1 << 30;

  private static final int BATCH = 256;

  // struct epoll_event is packed on x86-64 only.
  private static final int DATA_OFFSET = Syscall.X86_64 ? 4 : 8;
  private static final int EVENT_SIZE = DATA_OFFSET + Long.BYTES;

  private static final Object LOCK = new Object();

  // Guarded by LOCK.
  private static @Nullable EventLoop current;
  private boolean wanted;
  private int size;

  /** By descriptor. Unlike a map, it is read without allocating. Guarded by LOCK. */
  private @Nullable Descriptor[] members = new Descriptor[64];

  private final Scratch events = Scratch.take(BATCH * EVENT_SIZE);
  private int epoll = -1;

  /** Whether a callback ran out of memory. Only the loop's thread uses it. */
  private boolean owing;

  /** Sees that the loop runs, and stays for a while. Returns 0 or a negated errno. */
  static int prepare() {
    synchronized (LOCK) {
      if (current == null) {
        EventLoop loop = new EventLoop();
        Thread thread = Threads.create("events", loop);
        loop.epoll = (int) Syscall.EPOLL_CREATE1.call(Descriptors.O_CLOEXEC);
        if (loop.epoll < 0) {
          return loop.epoll;
        }
        try {
          thread.start();
        } catch (OutOfMemoryError noThreads) {
          Descriptors.close(loop.epoll);
          return -Errno.EAGAIN;
        }
        current = loop;
      }
      current.wanted = true;
      return 0;
    }
  }

  /** Arms a descriptor for the first time, and returns the loop that now stays until it leaves. */
  static EventLoop add(Descriptor descriptor) throws IOException {
    EventLoop loop;
    synchronized (LOCK) {
      Errno.check(prepare(), "epoll_create");
      loop = Objects.requireNonNull(current);
      if (descriptor.fd >= loop.members.length) {
        loop.members = Arrays.copyOf(loop.members, 2 * descriptor.fd);
      }
      loop.members[descriptor.fd] = descriptor;
      loop.size++;
    }
    try {
      loop.control(CTL_ADD, descriptor);
    } catch (IOException | OutOfMemoryError e) {
      loop.remove(descriptor);
      throw e;
    }
    return loop;
  }

  void rearm(Descriptor descriptor) throws IOException {
    control(CTL_MOD, descriptor);
  }

  /** Closing it ends the registration. One last event for its number is a harmless false alarm. */
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  void remove(Descriptor descriptor) {
    synchronized (LOCK) {
      if (members[descriptor.fd] == descriptor) {
        members[descriptor.fd] = null;
        size--;
      }
    }
  }

  private void control(int operation, Descriptor descriptor) throws IOException {
    try (Scratch event = Scratch.take(EVENT_SIZE)) {
      event.bytes.putInt(0, descriptor.events | ONESHOT).putLong(DATA_OFFSET, descriptor.fd);
      Errno.check(
          Syscall.EPOLL_CTL.call(epoll, operation, descriptor.fd, event.address), "epoll_ctl");
    }
  }

  @Override
  public void run() {
    boolean retired = false;
    while (epoll >= 0) {
      try {
        retired = retired || (!serve() && retire());
        epoll = retired ? Descriptors.close(epoll) : epoll;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
    events.close();
  }

  /** Waits once, and tells whether there was anything to do. */
  private boolean serve() {
    if (owing) {
      // An event comes only once. Calling all back is allowed, and needs no list of who is owed.
      Shortages.pause();
      owing = false;
      for (int fd = 0; fd < capacity(); fd++) {
        dispatch(fd);
      }
    }
    int millis = owing ? 0 : Threads.IDLE_MILLIS;
    long count = Syscall.EPOLL_PWAIT.call(epoll, events.address, BATCH, millis, 0, 0);
    for (int i = 0; i < count; i++) {
      dispatch((int) events.bytes.getLong(i * EVENT_SIZE + DATA_OFFSET));
    }
    return count > 0;
  }

  private int capacity() {
    synchronized (LOCK) {
      return members.length;
    }
  }

  private void dispatch(int fd) {
    Descriptor descriptor;
    synchronized (LOCK) {
      descriptor = members[fd];
    }
    try {
      if (descriptor != null) {
        descriptor.fire();
      }
    } catch (OutOfMemoryError shortage) {
      owing = true;
    } catch (RuntimeException | Error e) {
      // Every other child still depends on this thread.
      Threads.report(e);
    }
  }

  private boolean retire() {
    synchronized (LOCK) {
      if (wanted || size > 0) {
        wanted = false;
        return false;
      }
      current = null;
      return true;
    }
  }
}
