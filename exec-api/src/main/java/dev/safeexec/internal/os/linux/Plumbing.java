package dev.safeexec.internal.os.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.Streams;
import dev.safeexec.internal.os.unix.Errno;
import java.util.List;
import java.util.Objects;

/**
 * Connects the streams of one launch. Closing it closes what no {@link Holdings} has taken over.
 */
final class Plumbing implements AutoCloseable {
  private static final int O_CREAT = 0100;
  private static final int O_TRUNC = 01000;
  private static final int O_APPEND = 02000;
  private static final OsString NULL_DEVICE = OsString.of("/dev/null");

  private final Drain drain;

  /** Has room for all, so that no descriptor is lost for want of memory. */
  private final int[] open = new int[2 * Streams.COUNT + 2];

  private int count;

  Plumbing(Drain drain) {
    this.drain = drain;
  }

  /** Opens the child's streams, and gives our ends to its holdings. */
  Streams connect(ProcessSpec spec, Holdings held) throws LaunchException {
    TerminalSize size = spec.terminal();
    if (size != null) {
      return connectTerminal(size, held);
    }
    List<Redirect> redirects = spec.streams();
    return Streams.of(
        connect(redirects.get(0), 0, held),
        connect(redirects.get(1), 1, held),
        connect(redirects.get(2), 2, held));
  }

  private Streams connectTerminal(TerminalSize size, Holdings held) throws LaunchException {
    Terminal terminal = new Terminal();
    held.terminal = terminal;
    terminal.open(size);
    // The event loop watches a descriptor for one thing at a time.
    int keyboard = own(terminal.copyMaster());
    held.stdin = new Keyboard(keyboard, terminal);
    disown(keyboard);
    int screen = own(terminal.copyMaster());
    held.stdout = new OutputEnd(screen, drain, true);
    disown(screen);
    return Streams.onTerminal(terminal.device().getBytes(UTF_8));
  }

  private int connect(Redirect redirect, int stream, Holdings held) throws LaunchException {
    boolean input = stream == 0;
    if (redirect == Redirect.Simple.PIPE) {
      return connectPipe(stream, held);
    } else if (redirect == Redirect.Simple.NULL_DEVICE) {
      return open(NULL_DEVICE, input ? Descriptors.O_RDONLY : Descriptors.O_WRONLY);
    } else if (redirect == Redirect.Simple.STAGE) {
      if (input) {
        return Objects.requireNonNull(held.fromPreviousStage).readEnd();
      }
      int[] pipe = pipe();
      held.toNextStage = new StagePipe(held.root);
      held.toNextStage.keep(pipe[0]);
      disown(pipe[0]);
      return pipe[1];
    } else if (redirect == Redirect.Simple.MERGE) {
      return Streams.MERGE;
    } else if (redirect instanceof Redirect.ToFile file) {
      int writing = Descriptors.O_WRONLY | O_CREAT | (file.append() ? O_APPEND : O_TRUNC);
      return open(OsString.of(file.path()), input ? Descriptors.O_RDONLY : writing);
    } else if (redirect instanceof Redirect.Descriptor descriptor) {
      return descriptor.number();
    }
    return Streams.INHERIT;
  }

  private int connectPipe(int stream, Holdings held) throws LaunchException {
    int[] pipe = pipe();
    int ours = pipe[stream == 0 ? 1 : 0];
    switch (stream) {
      case 0 -> held.stdin = new InputEnd(ours);
      case 1 -> held.stdout = new OutputEnd(ours, drain, false);
      default -> held.stderr = new OutputEnd(ours, drain, false);
    }
    disown(ours);
    return pipe[stream == 0 ? 0 : 1];
  }

  /** Gives the holdings a descriptor that becomes readable when the started child exits. */
  void watchExit(Holdings held, boolean hasPidfd) throws LaunchException {
    int pid = held.root.pid();
    int notice;
    if (hasPidfd) {
      notice = own((int) Syscall.PIDFD_OPEN.call(pid, 0));
    } else {
      int[] pipe = pipe();
      Threads.execute(new ExitWaiter(pid, pipe[1]));
      disown(pipe[1]);
      notice = pipe[0];
    }
    held.exitNotice = new Descriptor(notice, Descriptors.POLLIN);
    disown(notice);
  }

  private int[] pipe() throws LaunchException {
    int[] ends = new int[2];
    try (Scratch scratch = Scratch.take(2 * Integer.BYTES)) {
      Errno.checkLaunch(Syscall.PIPE2.call(scratch.address, Descriptors.O_CLOEXEC));
      ends[0] = own(scratch.bytes.getInt());
      ends[1] = own(scratch.bytes.getInt());
      return ends;
    }
  }

  private int open(OsString path, int flags) throws LaunchException {
    int fd = Descriptors.open(Descriptors.AT_FDCWD, path.bytes(), flags);
    if (fd < 0 && !Errno.isShortage(fd)) {
      throw LaunchException.redirectFailed(
          "cannot open " + path.text() + ": " + Errno.describe(-fd) + ".");
    }
    return own(fd);
  }

  private int own(int fdOrErrno) throws LaunchException {
    int fd = Errno.checkLaunch(fdOrErrno);
    open[count++] = fd;
    return fd;
  }

  private void disown(int fd) {
    for (int i = 0; i < count; i++) {
      if (open[i] == fd) {
        open[i] = open[--count];
        return;
      }
    }
  }

  @Override
  public void close() {
    closeChildEnds();
  }

  /** Closes all that is left, which after the start is the child's ends. */
  void closeChildEnds() {
    while (count > 0) {
      try {
        Descriptors.close(open[count - 1]);
        count--;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }
}
