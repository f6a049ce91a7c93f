package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.tree.TreeRoot;

/**
 * The pipe between two stages. The JVM keeps a read end until it sees the reader exit, so the
 * writer cannot get SIGPIPE from this pipe before then. If the writer is gone by then, a SIGPIPE
 * that it died of came from elsewhere.
 */
final class StagePipe {
  private final TreeRoot writer;
  private final PipeSize size = new PipeSize();

  // Guarded by this.
  private int readEnd = -1;
  private boolean readerLeftFirst;

  StagePipe(TreeRoot writer) {
    this.writer = writer;
  }

  /** Takes over the read end. */
  synchronized void keep(int fd) {
    readEnd = fd;
    // So that the two switch less often.
    size.enlargeUnseen(fd);
  }

  synchronized int readEnd() {
    return readEnd;
  }

  synchronized void readerExited() {
    if (readEnd >= 0) {
      // A dying writer closes the pipe before it can be seen to have exited.
      boolean hasWriters =
          (Descriptors.poll(readEnd, Descriptors.POLLIN, 0) & Descriptors.POLLHUP) == 0;
      readerLeftFirst = hasWriters && writer.holdsPid() && Wait.peek(writer.pid()) == null;
      close();
    }
  }

  synchronized boolean readerLeftFirst() {
    return readerLeftFirst;
  }

  synchronized void close() {
    size.giveBack();
    readEnd = Descriptors.close(readEnd);
  }
}
