package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.libc.Descriptors.AT_FDCWD;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.OsString;
import java.nio.file.Path;

/** The cgroup of one tree, under one that the caller was delegated. The caller serializes calls. */
final class Cgroup {
  private static final int AT_REMOVEDIR = 0x200;
  private static final int REMOVAL_TRIES = 500;
  private static final String REMEDY =
      "Name a delegated cgroup v2 directory that has the memory controller and no process of its own, beside or above this JVM's cgroup.";

  private final byte[] path;
  private final OpenFile directory;

  private Cgroup(byte[] path, OpenFile directory) {
    this.path = path;
    this.directory = directory;
  }

  static Cgroup create(Path parent, long memoryBytes) throws LaunchException {
    Cgroup group = null;
    try (OpenFile above = OpenFile.pin(OsString.of(parent).bytes())) {
      // Only a cgroup v2 has this file, so nothing is made in any other directory.
      OpenFile.open(above.fd(), OpenFile.ascii("cgroup.subtree_control"), OpenFile.O_PATH).close();
      if (memoryBytes != LimitsSpec.NONE) {
        KernelFile.write(above.fd(), "cgroup.subtree_control", "+memory");
      }
      group = make(OpenFile.randomPath(parent));
      if (memoryBytes != LimitsSpec.NONE) {
        group.limitMemory(memoryBytes);
      }
      return group;
    } catch (ErrnoException e) {
      if (group != null) {
        group.remove();
      }
      throw e.failedStart(
          "no cgroup can be made under " + MessageText.escape(parent.toString()), REMEDY);
    }
  }

  private static Cgroup make(byte[] path) throws ErrnoException {
    ErrnoException.check(SandboxSyscall.MKDIRAT.at(AT_FDCWD, path, 0755));
    try {
      return new Cgroup(path, OpenFile.pin(path));
    } catch (ErrnoException e) {
      SandboxSyscall.UNLINKAT.at(AT_FDCWD, path, AT_REMOVEDIR);
      throw e;
    }
  }

  private void limitMemory(long bytes) throws ErrnoException {
    KernelFile.write(directory.fd(), "memory.max", bytes);
    KernelFile.write(directory.fd(), "memory.oom.group", 1);
    if (!read("memory.swap.max").isEmpty()) {
      KernelFile.write(directory.fd(), "memory.swap.max", 0);
    }
  }

  void add(int pid) throws LaunchException {
    try {
      KernelFile.write(directory.fd(), "cgroup.procs", pid);
    } catch (ErrnoException e) {
      throw e.failedStart("it cannot be moved into its cgroup", REMEDY);
    }
  }

  long cpuNanos() {
    return KernelFile.number(read("cpu.stat"), "usage_usec") * 1000;
  }

  /** Tells whether the kernel killed for want of memory, at this group's own limit. */
  boolean ranOutOfMemory() {
    String events = read("memory.events");
    return KernelFile.number(events, "oom ") > 0 && KernelFile.number(events, "oom_kill ") > 0;
  }

  /** Kills all its processes at once, from Linux 5.14. */
  void kill() {
    try {
      KernelFile.write(directory.fd(), "cgroup.kill", 1);
    } catch (ErrnoException olderKernel) {
      // The engine's own kill, which comes with this one, has to do.
    }
  }

  /** Removes it, once what it held has died. */
  void remove() {
    kill();
    directory.close();
    remove(REMOVAL_TRIES);
  }

  private void remove(int tries) {
    if (SandboxSyscall.UNLINKAT.at(AT_FDCWD, path, AT_REMOVEDIR) == -ErrnoException.EBUSY
        && tries > 0) {
      Threads.schedule(() -> remove(tries - 1), 10 * Times.MILLISECOND);
    }
  }

  private String read(String name) {
    return KernelFile.read(directory.fd(), name);
  }
}
