package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;

/**
 * Our end of a child's stdin. A write that does not fit stays pending, and the pipe counts as full
 * until it has finished. If it fails, nobody reads any more, which the next write finds out.
 */
final class PipeWriter extends PipeEnd implements WriteEnd {
  private static final int PIPE_ACCESS_OUTBOUND = 2;

  /** Lets the child set its end's mode, as Node does. */
  private static final int FILE_WRITE_ATTRIBUTES = 0x100;

  PipeWriter(CompletionPort port) {
    super(port);
  }

  /** Creates the pipe, and returns the child's end. */
  long open() throws LaunchException {
    return open(PIPE_ACCESS_OUTBOUND, Handles.READ | FILE_WRITE_ATTRIBUTES);
  }

  @Override
  void awaitReadiness() {
    // With no write pending, it is ready.
  }

  @Override
  public synchronized int write(byte[] bytes, int offset, int length) throws IOException {
    // Some programs would take a write of no bytes for the end of their input.
    if (packetDue || length == 0) {
      return 0;
    }
    int count = Math.min(length, CAPACITY);
    NativeMemory memory = new NativeMemory(OVERLAPPED_SIZE + count);
    memory.bytes().put(OVERLAPPED_SIZE, bytes, offset, count);
    long result = begin(Kernel32.WriteFile, memory, count);
    if (isEnd(result)) {
      return -1;
    }
    if (result != -WindowsCodes.IO_PENDING) {
      WindowsCodes.check(result, "WriteFile");
    }
    return count;
  }
}
