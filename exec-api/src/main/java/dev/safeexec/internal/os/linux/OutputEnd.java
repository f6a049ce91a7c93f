package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;

/** Our non-blocking end of what a child writes: a pipe, or the master of a terminal. */
final class OutputEnd extends Descriptor implements ReadEnd {

  private final Drain drain;
  private final boolean terminal;
  private final PipeSize size = new PipeSize();
  private boolean quiet = true;

  OutputEnd(int fd, Drain drain, boolean terminal) {
    super(fd, Descriptors.POLLIN);
    this.drain = drain;
    this.terminal = terminal;
    Descriptors.setFlags(fd, Descriptors.O_NONBLOCK);
  }

  @Override
  public int read(int wanted, Receiver receiver) throws IOException {

    // A quiet child costs no large buffer, and a terminal gives 4 KiB at a time.
    int most = Math.min(wanted, quiet || terminal ? Scratch.SMALL : CHUNK);
    try (Scratch scratch = Scratch.take(most)) {
      long count = Syscall.READ.call(fd, scratch.address, most);
      // EIO is a terminal's way to say that all who could write to it have gone.
      if (count == 0 || (terminal && count == -Errno.EIO)) {
        return -1;
      }
      if (count == -Errno.EAGAIN) {
        return 0;
      }
      scratch.bytes.limit(Errno.check(count, "read"));
      quiet = false;
      if (!terminal) {
        size.moved(fd, (int) count);
      }
      receiver.receive(scratch.bytes);
      return (int) count;
    }
  }

  @Override
  public boolean drainOutsideJvm() {
    return !isClosed() && drain.takeOver(fd);
  }

  @Override
  public void close() {
    size.giveBack();
    super.close();
  }
}
