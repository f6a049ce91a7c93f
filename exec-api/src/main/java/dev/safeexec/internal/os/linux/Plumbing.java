package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.sandbox.Confinements;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.linux.spawn.Spawner;
import dev.safeexec.internal.os.unix.BusyFile;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The descriptors of one launch. Closing it closes those that no child object has taken over. */
final class Plumbing implements AutoCloseable {
  private static final int AT_FDCWD = -100;
  private static final int O_WRONLY = 1;
  private static final int O_CREAT = 0100;
  private static final int O_NOCTTY = 0400;
  private static final int O_TRUNC = 01000;
  private static final int O_APPEND = 02000;
  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final OsString NULL_DEVICE = OsString.of("/dev/null");

  private final Spawner spawner;
  private final List<Integer> open = new ArrayList<>();

  /** The read end of the pipe that the previous stage writes. */
  private int upstream = -1;

  Plumbing(Spawner spawner) {
    this.spawner = spawner;
  }

  /** Starts the next stage. */
  LinuxProcess start(ProcessSpec spec) throws LaunchException {
    if (spec.sandbox() == null && spec.limits() == null) {
      return start(spec, null);
    }
    Confinement confinement = Confinements.open(spec, null);
    LinuxProcess process = null;
    try {
      process = start(confinement.spec(), confinement);
      confinement.started(process);
      return process;
    } catch (LaunchException | RuntimeException | Error e) {
      if (process != null) {
        process.abort();
      }
      confinement.release();
      throw e;
    }
  }

  private LinuxProcess start(ProcessSpec spec, @Nullable Confinement confinement)
      throws LaunchException {
    int[] lifelineEnds = spec.diesWithJvm() ? pair(true) : null;
    int[] theirs = new int[3];
    int[] ours = {-1, -1, -1};
    for (int stream = 0; stream < theirs.length; stream++) {
      theirs[stream] = connect(spec.streams().get(stream), stream, ours);
    }
    int pid;
    int attempt = 0;
    do {
      try (SpawnCall call = spawner.prepare(spec, theirs)) {
        if (confinement == null) {
          call.closeFrom(theirs.length);
        }
        pid = confinement == null ? call.invoke() : confinement.spawn(call, held -> {});
      }
    } while (pid < 0 && BusyFile.retry(-pid, attempt++));
    check(pid);

    // From here on the child is loading, so this work costs the caller no time.
    int target = spec.ownSession() ? -pid : pid;
    Lifeline lifeline = lifelineEnds == null ? null : new Lifeline(lifelineEnds, target);
    for (int fd : theirs) {
      if (open.remove((Integer) fd)) {
        Syscall.CLOSE.call(fd);
      }
    }
    long pidfd = Syscall.PIDFD_OPEN.call(pid, 0);
    if (pidfd < 0) {
      Syscall.KILL.call(target, LinuxProcess.SIGKILL);
      LinuxProcess.reap(pid, 0);
      throw Errno.launchFailure((int) -pidfd);
    }
    if (lifelineEnds != null) {
      open.removeAll(List.of(lifelineEnds[0], lifelineEnds[1]));
    }
    @Nullable Pipe[] pipes = new Pipe[ours.length];
    for (int stream = 0; stream < ours.length; stream++) {
      if (open.remove((Integer) ours[stream])) {
        pipes[stream] =
            new Pipe(ours[stream], stream == 0 ? Descriptor.WRITABLE : Descriptor.READABLE);
      }
    }
    LinuxProcess process =
        new LinuxProcess(pid, (int) pidfd, spec.ownSession(), pipes, lifeline, confinement);
    if (spec.streams().get(1) == Redirect.Simple.STAGE) {
      process.enlargeOutput(upstream);
    }
    return process;
  }

  /** Returns the child's descriptor for a stream, or -1 to inherit it, and notes our end. */
  private int connect(Redirect redirect, int stream, int[] ours) throws LaunchException {
    boolean input = stream == 0;
    if (redirect == Redirect.Simple.PIPE) {
      int[] pipe = pair(false);
      ours[stream] = pipe[input ? 1 : 0];
      return pipe[input ? 0 : 1];
    } else if (redirect == Redirect.Simple.NULL_DEVICE) {
      return open(NULL_DEVICE, input ? 0 : O_WRONLY);
    } else if (redirect == Redirect.Simple.STAGE) {
      if (input) {
        return upstream;
      }
      int[] pipe = pair(false);
      upstream = pipe[0];
      return pipe[1];
    } else if (redirect == Redirect.Simple.MERGE) {
      // The child copies its streams in order, so by then 1 is its own stdout.
      return 1;
    } else if (redirect instanceof Redirect.ToFile file) {
      return open(
          OsString.of(file.path()),
          input ? 0 : O_WRONLY | O_CREAT | (file.append() ? O_APPEND : O_TRUNC));
    } else if (redirect instanceof Redirect.Descriptor descriptor) {
      return descriptor.number();
    }
    return -1;
  }

  private int[] pair(boolean sockets) throws LaunchException {
    try (Scratch scratch = Scratch.take(2 * Integer.BYTES)) {
      check(
          sockets
              ? Syscall.SOCKETPAIR.call(
                  AF_UNIX, SOCK_STREAM | Descriptor.O_CLOEXEC, 0, scratch.address)
              : Syscall.PIPE2.call(scratch.address, Descriptor.O_CLOEXEC));
      int[] ends = {scratch.bytes.getInt(0), scratch.bytes.getInt(Integer.BYTES)};
      open.add(ends[0]);
      open.add(ends[1]);
      return ends;
    }
  }

  private int open(OsString path, int flags) throws LaunchException {
    long fd;
    try (Scratch scratch = Scratch.take(path.bytes().length + 1)) {
      fd =
          Syscall.OPENAT.call(
              AT_FDCWD,
              scratch.string(path.bytes()),
              flags | O_NOCTTY | Descriptor.O_CLOEXEC,
              0666);
    }
    if (fd < 0 && fd != -Errno.EMFILE && fd != -Errno.ENFILE) {
      throw LaunchException.redirectFailed(
          "cannot open " + path.text() + ": " + Errno.describe((int) -fd) + ".");
    }
    open.add(check(fd));
    return (int) fd;
  }

  private static int check(long result) throws LaunchException {
    if (result < 0) {
      throw Errno.launchFailure((int) -result);
    }
    return (int) result;
  }

  @Override
  public void close() {
    for (int fd : open) {
      Syscall.CLOSE.call(fd);
    }
  }
}
