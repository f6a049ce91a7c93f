package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens the three handles that a child is born with, for one stage after another. Closing it closes
 * all that has not been handed over.
 */
final class ChildStreams implements AutoCloseable {
  private static final int STD_INPUT_HANDLE = -10;

  /** Longer paths need the prefix that turns Windows' limit off. */
  private static final int LONGEST_PLAIN_PATH = 247;

  /** The child's stdin, stdout and stderr. The last two may be one handle. */
  private final long[] handles = new long[3];

  /** Our ends of those that are pipes to this JVM. */
  private final @Nullable PipeEnd[] pipes = new PipeEnd[3];

  private long nextStageInput;
  private boolean usesConsole;

  /** Returns streams that read from a pipe of ours, and write to nowhere. */
  static ChildStreams draining(long pipe) throws LaunchException {
    ChildStreams streams = new ChildStreams();
    try {
      streams.handles[0] = WindowsCodes.orLaunchFailure(Handles.duplicate(pipe));
      streams.handles[1] = nullDevice(1);
      streams.handles[2] = streams.handles[1];
      return streams;
    } catch (LaunchException e) {
      streams.close();
      throw e;
    }
  }

  /** Opens the streams of the next stage. */
  void open(List<Redirect> redirects, CompletionPort port) throws LaunchException {
    usesConsole = false;
    for (int stream = 0; stream < handles.length; stream++) {
      handles[stream] = open(redirects.get(stream), stream, port);
    }
  }

  private long open(Redirect redirect, int stream, CompletionPort port) throws LaunchException {
    if (redirect == Redirect.Simple.PIPE) {
      return pipeToJvm(stream, port);
    } else if (redirect == Redirect.Simple.STAGE) {
      return stream == 0 ? takeStageInput() : pipeToNextStage();
    } else if (redirect == Redirect.Simple.MERGE) {
      return handles[1];
    } else if (redirect == Redirect.Simple.INHERIT) {
      return inherited(stream);
    } else if (redirect == Redirect.Simple.NULL_DEVICE) {
      return nullDevice(stream);
    } else if (redirect instanceof Redirect.ToFile file) {
      return file(file, stream);
    }
    throw LaunchException.unsupported("the windows engine cannot pass on a descriptor.");
  }

  private long pipeToJvm(int stream, CompletionPort port) throws LaunchException {
    if (stream == 0) {
      PipeWriter writer = new PipeWriter(port);
      pipes[stream] = writer;
      return writer.open();
    }
    PipeReader reader = new PipeReader(port);
    pipes[stream] = reader;
    return reader.open();
  }

  private long takeStageInput() {
    long input = nextStageInput;
    nextStageInput = 0;
    return input;
  }

  private long pipeToNextStage() throws LaunchException {
    try (NativeMemory ends = new NativeMemory(2 * Long.BYTES)) {
      WindowsCodes.orLaunchFailure(
          Kernel32.CreatePipe.call(
              ends.address(), ends.address() + Long.BYTES, 0, PipeEnd.CAPACITY));
      nextStageInput = ends.bytes().getLong(0);
      return ends.bytes().getLong(Long.BYTES);
    }
  }

  private long inherited(int stream) throws LaunchException {
    long own = Kernel32.GetStdHandle.call(STD_INPUT_HANDLE - stream);
    long copy = own < 0 ? own : Handles.duplicate(own);
    if (copy < 0) {
      return nullDevice(stream); // A service or javaw.exe has no such stream.
    }
    try (NativeMemory mode = new NativeMemory(Integer.BYTES)) {
      usesConsole |= Kernel32.GetConsoleMode.call(copy, mode.address()) > 0;
    }
    return copy;
  }

  private static long nullDevice(int stream) throws LaunchException {
    return WindowsCodes.orLaunchFailure(
        Handles.open("NUL", stream == 0 ? Handles.READ : Handles.WRITE, Handles.OPEN_EXISTING));
  }

  private static long file(Redirect.ToFile file, int stream) throws LaunchException {
    String path = file.path().toAbsolutePath().normalize().toString();
    if (path.length() > LONGEST_PLAIN_PATH) {
      path = path.startsWith("\\\\") ? "\\\\?\\UNC" + path.substring(1) : "\\\\?\\" + path;
    }
    long handle;
    if (stream == 0) {
      handle = Handles.open(path, Handles.READ, Handles.OPEN_EXISTING);
    } else if (file.append()) {
      handle = Handles.open(path, Handles.APPEND, Handles.OPEN_ALWAYS);
    } else {
      handle = Handles.open(path, Handles.WRITE, Handles.CREATE_ALWAYS);
    }
    if (handle < 0) {
      throw LaunchException.redirectFailed(
          "cannot open " + file.path() + " (" + WindowsCodes.describe((int) -handle) + ").");
    }
    return handle;
  }

  long handle(int stream) {
    return handles[stream];
  }

  /** Returns how many of the handles differ. The first that many do. */
  int distinctHandles() {
    return handles[2] == handles[1] ? 2 : 3;
  }

  /** Tells whether a stream is the JVM's console, which only a process on that console can use. */
  boolean usesConsole() {
    return usesConsole;
  }

  /** Hands over our end of a stream, if it is a pipe to this JVM. */
  @Nullable PipeEnd takePipe(int stream) {
    PipeEnd pipe = pipes[stream];
    pipes[stream] = null;
    return pipe;
  }

  /** Closes our copies of the child's handles, or its pipes would never end. */
  void closeHandles() {
    for (int stream = handles.length - 1; stream >= 0; stream--) {
      if (stream < 2 || distinctHandles() == 3) {
        Handles.close(handles[stream]);
      }
      handles[stream] = 0;
    }
  }

  @Override
  public void close() {
    closeHandles();
    Handles.close(takeStageInput());
    for (PipeEnd pipe : pipes) {
      if (pipe != null) {
        pipe.close();
      }
    }
  }
}
