package dev.safeexec.internal.os.linux.spawn;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.tree.Marker;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's descriptors from children where the C library cannot close them all, as musl and
 * glibc before 2.34 cannot. A launcher thread leaves the JVM's table of descriptors for one of its
 * own, and empties it. A child gets a copy of that table, so there is nothing for it to inherit,
 * whatever other threads open meanwhile. Its streams reach the launcher through a socket.
 *
 * <p>Such a thread can use no file that another thread opened, and so cannot load a class from a
 * jar. {@link #NEEDED} lists those that the caller may not have loaded by then.
 */
final class PrivateTable {
  private static final int CLONE_FILES = 0x400;
  private static final int CLOSE_RANGE_UNSHARE = 2;
  private static final long LAST_DESCRIPTOR = 0xffffffffL;
  private static final int AF_UNIX = 1;
  private static final int SOCK_SEQPACKET = 5;
  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_CMSG_CLOEXEC = 0x40000000;
  private static final int F_GETFD = 1;
  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;

  // A struct msghdr, then its struct iovec, its one byte of data and its struct cmsghdr.
  private static final int IOVEC = 56;
  private static final int DATA = 72;
  private static final int CONTROL = 80;
  private static final int RIGHTS = CONTROL + 16;
  private static final int SIZE = RIGHTS + 16;

  static final List<Class<?>> NEEDED =
      List.of(LaunchException.class, Errno.class, Shortages.class, Marker.Limit.class);

  /** Open for the life of the JVM, as a launcher cannot close what is in another table. */
  private final int[] socket = new int[2];

  /** The JVM reads its own classes through this, on any thread. */
  private final int runtimeImage;

  PrivateTable() throws LaunchException, IOException {
    runtimeImage = RuntimeImage.find(listOpen());
    try (Scratch ends = Scratch.take(2 * Integer.BYTES)) {
      Errno.checkLaunch(
          Syscall.SOCKETPAIR.call(
              AF_UNIX, SOCK_SEQPACKET | Descriptors.O_CLOEXEC, 0, ends.address));
      ends.bytes.asIntBuffer().get(socket);
    }
  }

  private static @Nullable List<Integer> listOpen() throws LaunchException {
    int directory =
        Descriptors.open(Descriptors.AT_FDCWD, "/proc/thread-self/fd", Descriptors.O_RDONLY);
    if (Errno.isShortage(directory)) {
      throw Errno.launchFailure(-directory);
    }
    try {
      return directory < 0 ? null : Descriptors.listNumbers(directory);
    } finally {
      Descriptors.close(directory);
    }
  }

  /** Moves the calling thread to a table of its own. If this throws, the thread must end. */
  void enter() throws LaunchException {
    // Docker refuses the first call, and Linux before 5.9 lacks the second.
    if (Syscall.UNSHARE.call(CLONE_FILES) < 0
        && Syscall.CLOSE_RANGE.call(LAST_DESCRIPTOR, LAST_DESCRIPTOR, CLOSE_RANGE_UNSHARE) < 0) {
      throw LaunchException.unsupported(
          "this C library cannot close all descriptors, and both unshare and close_range are refused");
    }
    if (!closeRanges()) {
      closeOneByOne();
    }
    Syscall.FCNTL.call(runtimeImage, F_SETFD, FD_CLOEXEC);
    // Fills 0 to 2, so that no stream that arrives is overwritten before the child has copied it.
    int filler;
    do {
      filler =
          Errno.checkLaunch(
              Descriptors.open(Descriptors.AT_FDCWD, "/dev/null", Descriptors.O_RDWR));
    } while (filler < Streams.COUNT);
  }

  /** Closes all but the two that are kept. It needs no /proc, which a sandbox hides. */
  private boolean closeRanges() {
    int low = Math.min(runtimeImage, socket[1]);
    int high = Math.max(runtimeImage, socket[1]);
    return closeRange(0, low - 1)
        && closeRange(low + 1, high - 1)
        && closeRange(high + 1, LAST_DESCRIPTOR);
  }

  private static boolean closeRange(long first, long last) {
    return first > last || Syscall.CLOSE_RANGE.call(first, last, 0) == 0;
  }

  private void closeOneByOne() throws LaunchException {
    closeUnlessKept(socket[0]); // The table may be full.
    List<Integer> open = listOpen();
    if (open == null) {
      throw LaunchException.unsupported(
          "this C library cannot close all descriptors, and there is neither /proc nor close_range");
    }
    for (int fd : open) {
      closeUnlessKept(fd);
    }
  }

  private void closeUnlessKept(int fd) {
    if (fd != runtimeImage && fd != socket[1]) {
      Descriptors.close(fd);
    }
  }

  /** Turns inherited streams into descriptors, since the launcher's table lacks them. */
  static Streams explicit(Streams streams) {
    if (streams.terminal() != null) {
      return streams;
    }
    int[] sources = new int[Streams.COUNT];
    for (int stream = 0; stream < sources.length; stream++) {
      int source = streams.source(stream);
      boolean inherited = source == Streams.INHERIT && Syscall.FCNTL.call(stream, F_GETFD) >= 0;
      sources[stream] = inherited ? stream : source;
    }
    return Streams.of(sources[0], sources[1], sources[2]);
  }

  /** Sends the descriptors. The caller sees that they are received in the same order. */
  void send(Streams streams) throws LaunchException {
    try (Scratch message = message(count(streams))) {
      message.bytes.position(RIGHTS);
      for (int stream = 0; stream < Streams.COUNT; stream++) {
        if (streams.source(stream) >= 0) {
          message.bytes.putInt(streams.source(stream));
        }
      }
      Errno.checkLaunch(Syscall.SENDMSG.call(socket[0], message.address, MSG_DONTWAIT));
    }
  }

  /**
   * Takes what was sent for these streams. If it runs out of memory, it has taken nothing.
   *
   * @param sources gets the streams' sources in this thread's table
   * @return whether all arrived
   */
  boolean receive(Streams sent, int[] sources) {
    try (Scratch message = message(count(sent))) {
      message.bytes.putLong(CONTROL, 0);
      Syscall.RECVMSG.call(socket[1], message.address, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
      long end = CONTROL + message.bytes.getLong(CONTROL);
      int at = RIGHTS;
      for (int stream = 0; stream < sources.length; stream++) {
        if (sent.source(stream) < 0) {
          sources[stream] = sent.source(stream);
        } else {
          sources[stream] = at < end ? message.bytes.getInt(at) : Streams.INHERIT;
          at += Integer.BYTES;
        }
      }
      return at == RIGHTS || at <= end;
    }
  }

  private static int count(Streams streams) {
    int count = 0;
    for (int stream = 0; stream < Streams.COUNT; stream++) {
      count += streams.source(stream) >= 0 ? 1 : 0;
    }
    return count;
  }

  private static Scratch message(int descriptors) {
    Scratch message = Scratch.take(SIZE);
    long base = message.address;
    int controlSize = descriptors == 0 ? 0 : RIGHTS - CONTROL + descriptors * Integer.BYTES;
    message.bytes.putLong(0).putLong(0).putLong(base + IOVEC).putLong(1);
    message.bytes.putLong(base + CONTROL).putLong(controlSize).putLong(0);
    message.bytes.putLong(base + DATA).putLong(1).putLong(0);
    message.bytes.putLong(controlSize).putInt(SOL_SOCKET).putInt(SCM_RIGHTS);
    return message;
  }

  /** Closes the socket, once it is known that no launcher will use it. */
  void close() {
    Descriptors.close(socket[0]);
    Descriptors.close(socket[1]);
  }
}
