package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;

/** Our non-blocking end of what a child reads: a pipe, unless a subclass says otherwise. */
class InputEnd extends Descriptor implements WriteEnd {
  private final PipeSize size = new PipeSize();

  InputEnd(int fd) {
    super(fd, Descriptors.POLLOUT);
    Descriptors.setFlags(fd, Descriptors.O_NONBLOCK);
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    int count = send(bytes, offset, length);
    size.moved(fd, count);
    return count;
  }

  /** Writes once. */
  final int send(byte[] bytes, int offset, int length) throws IOException {

    // What a full pipe refuses was copied for nothing, so offer no more than it may take.
    int offered = Math.min(length, PipeSize.DEFAULT);
    try (Scratch scratch = Scratch.take(offered)) {
      scratch.bytes.put(bytes, offset, offered);

      long count = Syscall.WRITE.call(fd, scratch.address, offered);

      if (count == -Errno.EPIPE) {
        return -1;
      }
      return count == -Errno.EAGAIN ? 0 : Errno.check(count, "write");
    }
  }

  @Override
  public void close() {
    size.giveBack();
    super.close();
  }
}
