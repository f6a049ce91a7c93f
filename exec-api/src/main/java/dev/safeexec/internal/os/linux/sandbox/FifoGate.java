package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.libc.Descriptors.AT_FDCWD;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds a child in the opening of a FIFO. It serves limits without a sandbox, because a seccomp
 * filter would take away set-user-ID programs such as sudo.
 */
final class FifoGate implements Gate {
  private static final int SPARE_DESCRIPTOR = 4;
  private static final String CHILDREN = "/proc/thread-self/children";

  private final byte[] path;
  private @Nullable OpenFile writer;

  /** Opened before the spawn, so that finding the child cannot fail for want of a descriptor. */
  private volatile @Nullable OpenFile children;

  FifoGate() throws LaunchException {
    try {
      OpenFile.open(AT_FDCWD, OpenFile.ascii(CHILDREN), Descriptors.O_RDONLY).close();
    } catch (ErrnoException e) {
      throw e.isShortage()
          ? Errno.launchFailure(e.errno)
          : LaunchException.unsupported(
              "limits need to read /proc, on a kernel built with CONFIG_PROC_CHILDREN. If this JVM is itself sandboxed, set the limits on it instead.");
    }
    try {
      path = OpenFile.randomPath(PrivateDirectory.temporaryFiles());
      ErrnoException.check(SandboxSyscall.MKNODAT.at(AT_FDCWD, path, OpenFile.S_IFIFO | 0600));
    } catch (ErrnoException e) {
      throw PrivateDirectory.unusable(e);
    }
  }

  @Override
  public void addTo(SpawnCall call) throws LaunchException {
    call.open(SPARE_DESCRIPTOR, path, Descriptors.O_RDONLY);
    call.closeInChild(SPARE_DESCRIPTOR);
  }

  @Override
  public void prepareThread() throws ErrnoException {
    children = OpenFile.open(AT_FDCWD, OpenFile.ascii(CHILDREN), Descriptors.O_RDONLY);
  }

  /** Waits until it sleeps in the FIFO, since a lower limit could fail its earlier file actions. */
  @Override
  public int awaitChild(SpawningThread thread) {
    int child = findChild(thread);
    for (int round = 0; !thread.isDone(); round++) {
      String stat = KernelFile.read("/proc/" + child + "/stat");
      if (stat.isEmpty() || stat.startsWith(") S", stat.lastIndexOf(')'))) {
        return child;
      }
      SpawningThread.pause(round);
    }
    return 0;
  }

  private int findChild(SpawningThread thread) {
    for (int round = 0; !thread.isDone(); round++) {
      String pid = KernelFile.read(Objects.requireNonNull(children)).strip();
      if (!pid.isEmpty()) {
        return Integer.parseInt(pid);
      }
      SpawningThread.pause(round);
    }
    return 0;
  }

  @Override
  public void open() throws ErrnoException {
    writer = OpenFile.open(AT_FDCWD, path, Descriptors.O_RDWR);
  }

  @Override
  public void abandon(SpawningThread thread) {
    int child = thread.awaitPrepared() ? findChild(thread) : 0;
    if (child != 0) {
      HeldLaunch.kill(child);
    }
  }

  @Override
  public void close() {
    SandboxSyscall.UNLINKAT.at(AT_FDCWD, path);
    if (children != null) {
      children.close();
    }
    if (writer != null) {
      writer.close();
    }
  }
}
