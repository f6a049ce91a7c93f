package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import java.util.List;

/**
 * Our end of a child's stdout or stderr. It waits with a read of no bytes, so that what the child
 * wrote stays in the pipe until it is wanted, and a silent child holds no buffer.
 */
final class PipeReader extends PipeEnd implements ReadEnd {
  private static final int PIPE_ACCESS_INBOUND = 1;
  private static final int EVENT_OFFSET = 24;

  PipeReader(CompletionPort port) {
    super(port);
  }

  /** Creates the pipe, and returns the child's end. */
  long open() throws LaunchException {
    return open(PIPE_ACCESS_INBOUND, Handles.WRITE);
  }

  @Override
  void awaitReadiness() {
    begin(Kernel32.ReadFile, new NativeMemory(OVERLAPPED_SIZE), 0);
  }

  @Override
  public int read(int wanted, Receiver receiver) throws IOException {
    int available = available();
    if (available <= 0) {
      return available;
    }
    int size = Math.min(available, CHUNK);
    try (NativeMemory memory = new NativeMemory(OVERLAPPED_SIZE + Long.BYTES + size)) {
      int count = readAvailable(memory, size);
      if (count > 0) {
        receiver.receive(memory.bytes().slice(OVERLAPPED_SIZE + Long.BYTES, count));
      }
      return count;
    }
  }

  /** Returns how many bytes can be read at once, or -1 at the end. */
  private synchronized int available() throws IOException {
    try (NativeMemory count = new NativeMemory(Integer.BYTES)) {
      long result = Kernel32.PeekNamedPipe.call(handle, 0, 0, 0, count.address(), 0);
      if (isEnd(result)) {
        return -1;
      }
      WindowsCodes.check(result, "PeekNamedPipe");
      return count.bytes().getInt(0);
    }
  }

  /** The memory holds an OVERLAPPED, the count and then the data. */
  private synchronized int readAvailable(NativeMemory memory, int size) throws IOException {
    long overlapped = memory.address();
    long count = overlapped + OVERLAPPED_SIZE;
    memory.bytes().putLong(EVENT_OFFSET, port.eventForNoPacket());
    long result = Kernel32.ReadFile.call(handle, count + Long.BYTES, size, count, overlapped);
    if (result == -WindowsCodes.IO_PENDING) {
      // Windows may make any operation asynchronous. The cancellation bounds the wait for it.
      Kernel32.CancelIoEx.call(handle, overlapped);
      do {
        result = Kernel32.GetOverlappedResult.call(handle, overlapped, count, 0);
      } while (result == -WindowsCodes.IO_INCOMPLETE);
    }
    if (isEnd(result)) {
      return -1;
    }
    if (result != -WindowsCodes.OPERATION_ABORTED) {
      WindowsCodes.check(result, "ReadFile");
    }
    return memory.bytes().getInt(OVERLAPPED_SIZE);
  }

  /** Hands the pipe to Windows' own find.exe, which reads to the end and prints to nowhere. */
  @Override
  public synchronized boolean drainOutsideJvm() {
    Kernel32.CancelIoEx.call(handle, 0);
    WindowsCommandLine find =
        new WindowsCommandLine(
            WindowsProgram.ofSystem("find.exe"), List.of("\"safe-exec\""), false);
    try (ChildStreams streams = ChildStreams.draining(handle)) {
      ProcessCreation.startHelper(find, streams);
      return true;
    } catch (LaunchException noHelper) {
      return false;
    }
  }

  @Override
  public synchronized void close() {
    if (packetDue) {
      Kernel32.CancelIoEx.call(handle, 0);
    }
    super.close();
  }
}
