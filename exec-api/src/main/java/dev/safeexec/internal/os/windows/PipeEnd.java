package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Our end of a pipe to a child. It is a named pipe, since an anonymous one cannot be overlapped. At
 * most one packet is on its way for it at a time, and it outlives {@link #close} until that has
 * come, because Windows may still write to the operation's memory.
 */
abstract class PipeEnd implements Pollable, CompletionPort.Listener {
  static final int CAPACITY = 64 * 1024;
  static final int OVERLAPPED_SIZE = 32;

  private static final int FIRST_INSTANCE_OVERLAPPED = 0x0008_0000 | 0x4000_0000;
  private static final int PIPE_REJECT_REMOTE_CLIENTS = 8;
  private static final int FILE_SKIP_COMPLETION_PORT_ON_SUCCESS = 1;
  private static final int ATTEMPTS = 8;

  final CompletionPort port;

  // Guarded by this.
  long handle;
  boolean closed;
  boolean packetDue;
  private long key;
  private @Nullable Runnable ready;

  /** The unfinished operation: its OVERLAPPED, and then its data. Guarded by this. */
  private @Nullable NativeMemory operation;

  PipeEnd(CompletionPort port) {
    this.port = port;
  }

  /**
   * Creates the pipe, and returns the child's end. The pipe takes one client. If another process
   * gets there first, or has taken the name, our own attempt fails, and we try another name.
   */
  final synchronized long open(int direction, long childAccess) throws LaunchException {
    long childEnd = -WindowsCodes.PIPE_BUSY;
    for (int attempt = 0; attempt < ATTEMPTS && isTaken(childEnd); attempt++) {
      String name =
          "\\\\.\\pipe\\safe-exec-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
      childEnd = connect(name, direction, childAccess);
    }
    WindowsCodes.orLaunchFailure(childEnd);
    try {
      key = port.register(this);
      WindowsCodes.orLaunchFailure(
          Kernel32.CreateIoCompletionPort.call(handle, port.handle(), key, 0));
      WindowsCodes.orLaunchFailure(
          Kernel32.SetFileCompletionNotificationModes.call(
              handle, FILE_SKIP_COMPLETION_PORT_ON_SUCCESS));
      return childEnd;
    } catch (LaunchException | OutOfMemoryError e) {
      Handles.close(childEnd);
      throw e;
    }
  }

  private static boolean isTaken(long result) {
    return result == -WindowsCodes.PIPE_BUSY || result == -WindowsCodes.ACCESS_DENIED;
  }

  private long connect(String name, int direction, long childAccess) {
    Handles.close(handle);
    try (NativeMemory path = NativeMemory.of(name)) {
      handle =
          Kernel32.CreateNamedPipeW.call(
              path.address(),
              direction | FIRST_INSTANCE_OVERLAPPED,
              PIPE_REJECT_REMOTE_CLIENTS,
              1,
              CAPACITY,
              CAPACITY,
              0,
              0);
    }
    return handle < 0 ? handle : Handles.open(name, childAccess, Handles.OPEN_EXISTING);
  }

  static boolean isEnd(long result) {
    return result == -WindowsCodes.BROKEN_PIPE
        || result == -WindowsCodes.NO_DATA
        || result == -WindowsCodes.PIPE_NOT_CONNECTED;
  }

  /**
   * Begins a read or write of what follows the OVERLAPPED in the memory, and takes the memory over.
   * If it finishes at once, no packet comes.
   */
  final long begin(Kernel32 function, NativeMemory memory, int length) {
    try {
      long at = memory.address();
      long result = function.call(handle, at + OVERLAPPED_SIZE, length, 0, at);
      if (result == -WindowsCodes.IO_PENDING) {
        operation = memory;
        packetDue = true;
      }
      return result;
    } finally {
      if (!packetDue) {
        memory.close();
      }
    }
  }

  /** Begins an operation that finishes once the pipe is ready, unless it is ready now. */
  abstract void awaitReadiness();

  @Override
  public final synchronized void watch(Runnable ready) throws IOException {
    if (closed) {
      return;
    }
    if (!packetDue) {
      awaitReadiness();
    }
    if (!packetDue) {
      port.post(key);
      packetDue = true;
    }
    this.ready = ready;
  }

  @Override
  public final void received(int size, long overlapped) {
    Runnable watcher;
    synchronized (this) {
      if (operation != null) {
        operation.close();
        operation = null;
      }
      packetDue = false;
      if (closed) {
        free();
      }
      watcher = ready;
      ready = null;
    }
    CompletionPort.notify(watcher);
  }

  public synchronized void close() {
    closed = true;
    ready = null;
    if (!packetDue) {
      free();
    }
  }

  private void free() {
    Handles.close(handle);
    handle = 0;
    port.unregister(key);
  }
}
