package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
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

  private final int epoll;
  private final Map<Integer, Descriptor> members = new ConcurrentHashMap<>();

  private EventLoop(int epoll) {
    this.epoll = epoll;
  }

  /** Sees that the loop runs, and stays for a while. Returns 0 or a negated errno. */
  static long prepare() {
    synchronized (LOCK) {
      if (current == null) {
        long epoll = Syscall.EPOLL_CREATE1.call(Descriptor.O_CLOEXEC);
        if (epoll < 0) {
          return epoll;
        }
        EventLoop loop = new EventLoop((int) epoll);
        try {
          Threads.create("events", loop).start();
        } catch (OutOfMemoryError noThreads) {
          Syscall.CLOSE.call(epoll);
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
      loop.members.put(descriptor.fd, descriptor);
    }
    try {
      loop.control(CTL_ADD, descriptor);
    } catch (IOException e) {
      loop.remove(descriptor);
      throw e;
    }
    return loop;
  }

  void rearm(Descriptor descriptor) throws IOException {
    control(CTL_MOD, descriptor);
  }

  /** Closing it ends the registration. One last event for its number is a harmless false alarm. */
  void remove(Descriptor descriptor) {
    members.remove(descriptor.fd);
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
    try (Scratch events = Scratch.take(BATCH * EVENT_SIZE)) {
      long count;
      do {
        count = Syscall.EPOLL_PWAIT.call(epoll, events.address, BATCH, Threads.IDLE_MILLIS, 0, 0);
        for (int i = 0; i < count; i++) {
          dispatch((int) events.bytes.getLong(i * EVENT_SIZE + DATA_OFFSET));
        }
      } while (count > 0 || !retire());
    }
    Syscall.CLOSE.call(epoll);
  }

  private void dispatch(int fd) {
    try {
      Descriptor descriptor = members.get(fd);
      Runnable ready = descriptor == null ? null : descriptor.ready;
      if (ready != null) {
        ready.run();
      }
    } catch (RuntimeException | Error e) {
      // Every other child still depends on this thread.
      Threads.report(e);
    }
  }

  private boolean retire() {
    synchronized (LOCK) {
      if (wanted || !members.isEmpty()) {
        wanted = false;
        return false;
      }
      current = null;
      return true;
    }
  }
}
