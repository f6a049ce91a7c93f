package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;

/** Our non-blocking end of a pipe, in either direction. */
final class Pipe extends Descriptor implements ReadEnd, WriteEnd {
  private static final int DEFAULT_CAPACITY = 64 * 1024;

  private long moved;
  private boolean enlarged;

  Pipe(int fd, short events) {
    super(fd, events);
    Syscall.FCNTL.call(fd, F_SETFL, O_NONBLOCK);
  }

  @Override
  public int read(int wanted, Receiver receiver) throws IOException {
    // A quiet child costs no large buffer.
    int size = Math.min(wanted, moved == 0 ? Scratch.SMALL : CHUNK);
    try (Scratch scratch = Scratch.take(size)) {
      long count = Syscall.READ.call(fd, scratch.address, size);
      if (count == 0) {
        return -1;
      }
      if (count == -Errno.EAGAIN) {
        return 0;
      }
      scratch.bytes.limit(count(count, "read"));
      receiver.receive(scratch.bytes);
      return (int) count;
    }
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    // What a full pipe refuses was copied for nothing, so offer no more than it may take.
    int size = Math.min(length, DEFAULT_CAPACITY);
    try (Scratch scratch = Scratch.take(size)) {
      scratch.bytes.put(bytes, offset, size);
      long count = Syscall.WRITE.call(fd, scratch.address, size);
      if (count == -Errno.EPIPE) {
        return -1;
      }
      return count == -Errno.EAGAIN ? 0 : count(count, "write");
    }
  }

  /** Enlarges a pipe that has shown itself to be busy. */
  private int count(long result, String call) throws IOException {
    int count = Errno.check(result, call);
    moved += count;
    if (!enlarged && moved >= DEFAULT_CAPACITY) {
      enlarged = PipeBudget.enlargeBusy(fd);
    }
    return count;
  }

  @Override
  public void close() {
    if (enlarged) {
      enlarged = false;
      PipeBudget.giveBack();
    }
    closeDescriptor();
  }
}
