package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A system call of a sandboxed thread, which waits for the JVM's answer. */
final class WaitingCall {
  private static final long RECEIVE = 0xc0502100L;
  private static final long SEND = 0xc0182101L;
  private static final long ID_VALID = 0x40082102L;
  private static final int CONTINUE = 1;

  // struct seccomp_notif
  private static final int SIZE = 80;
  private static final int THREAD = 8;
  private static final int NUMBER = 16;
  private static final int ARGUMENTS = 32;

  /** Divides every page size. */
  private static final int PAGE = 4096;

  private final OpenFile listener;
  private final ByteBuffer notification = ByteBuffer.allocate(SIZE).order(ByteOrder.nativeOrder());

  /**
   * Takes the next call from a listener that is readable.
   *
   * @throws ErrnoException with ENOENT, if a signal has cut the call short since
   */
  WaitingCall(OpenFile listener) throws ErrnoException {
    this.listener = listener;
    try (Scratch scratch = Scratch.take(SIZE)) {
      scratch.bytes.put(0, notification.array());
      ErrnoException.check(control(RECEIVE, scratch));
      scratch.bytes.get(0, notification.array());
    }
  }

  int thread() {
    return notification.getInt(THREAD);
  }

  int number() {
    return notification.getInt(NUMBER);
  }

  long argument(int index) {
    return notification.getLong(ARGUMENTS + index * Long.BYTES);
  }

  /** Copies from the caller's memory. Only the copy may be trusted not to change. */
  ByteBuffer read(long address, int length) throws ErrnoException {
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      scratch.reserve(length);
      long ours = scratch.reserve(0);
      scratch.bytes.putLong(scratch.address).putLong(length);
      long theirs = scratch.reserve(0);
      scratch.bytes.putLong(address).putLong(length);
      if (ErrnoException.check(SandboxSyscall.PROCESS_VM_READV.call(thread(), ours, 1, theirs, 1))
          < length) {
        throw new ErrnoException(ErrnoException.EFAULT);
      }
      byte[] copy = new byte[length];
      scratch.bytes.get(0, copy);
      return ByteBuffer.wrap(copy).order(ByteOrder.nativeOrder());
    }
  }

  /** Copies a C string, a page at a time, since the next page may not be mapped. */
  byte[] readPath(long address) throws ErrnoException {
    ByteArrayOutputStream path = new ByteArrayOutputStream();
    while (path.size() < OpenFile.PATH_MAX) {
      long from = address + path.size();
      int length = Math.min(PAGE - (int) (from & (PAGE - 1)), OpenFile.PATH_MAX - path.size());
      for (byte next : read(from, length).array()) {
        if (next == 0) {
          return path.toByteArray();
        }
        path.write(next);
      }
    }
    throw new ErrnoException(ErrnoException.ENAMETOOLONG);
  }

  /** Makes sure that the thread still waits, so that what was read by its id was its own. */
  void requireWaiting() throws ErrnoException {
    try (Scratch id = Scratch.take(Long.BYTES)) {
      id.bytes.putLong(notification.getLong(0));
      ErrnoException.check(control(ID_VALID, id));
    }
  }

  /** Ends the call with that errno, or with success for 0. */
  void answer(int errno) {
    send(errno, 0);
  }

  /** Has the kernel make the call. That is sound only if it was judged by its registers alone. */
  void proceed() {
    send(0, CONTINUE);
  }

  private void send(int errno, int flags) {
    try (Scratch response = Scratch.take(SIZE)) {
      response.bytes.putLong(notification.getLong(0)).putLong(0).putInt(-errno).putInt(flags);
      // This fails only if the caller no longer waits.
      control(SEND, response);
    }
  }

  private long control(long request, Scratch argument) {
    long result;
    do {
      result = Syscall.IOCTL.call(listener.fd(), request, argument.address);
    } while (result == -Errno.EINTR);
    return result;
  }
}
