package dev.safeexec.internal.os.linux.spawn;

import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addchdir_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addclose;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addclosefrom_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_adddup2;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addfchdir_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addopen;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_destroy;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_init;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.List;

/**
 * One call to {@code posix_spawn}, whose file actions already set the directory and the three
 * streams. More may follow, in this order: {@link #dup2} for descriptors to keep, {@link
 * #closeFrom}, then any others. One thread at a time may use it.
 */
public final class SpawnCall implements AutoCloseable {
  /** Linux takes at most 6 MiB, so there is no use in copying more. */
  private static final int MOST_BYTES = 8 << 20;

  private final Libc libc = Libc.get();
  private final Scratch memory;
  private final long pid;
  private final long actions;
  private final long path;
  private final long arguments;
  private final long variables;
  private final long attributes;

  SpawnCall(ProcessSpec spec, Environment environment, long attributes) throws LaunchException {
    List<byte[]> argv = new ArrayList<>(spec.argv().size());
    for (OsString word : spec.argv()) {
      argv.add(word.bytes());
    }
    List<byte[]> entries = environment.entriesFor(spec);
    byte[] program = OsString.of(spec.program()).bytes();
    long size =
        2L * Spawner.STRUCT_SIZE
            + program.length
            + Scratch.sizeOf(argv)
            + (entries == null ? 0 : Scratch.sizeOf(entries));
    if (size > MOST_BYTES) {
      throw Errno.launchFailure(Errno.E2BIG);
    }
    this.attributes = attributes;
    memory = Scratch.take((int) size);
    pid = memory.reserve(Integer.BYTES);
    actions = memory.reserve(Spawner.STRUCT_SIZE);
    path = memory.string(program);
    arguments = memory.strings(argv);
    variables = entries == null ? environment.inherited() : memory.strings(entries);
    libc.call(posix_spawn_file_actions_init, actions, 0, 0, 0, 0, 0);
  }

  /** Has the child copy a descriptor. The copy survives exec. */
  public void dup2(int from, int to) throws LaunchException {
    add(posix_spawn_file_actions_adddup2, from, to, 0);
  }

  /** Has the child close all from that number up. Most of the JVM's descriptors lack CLOEXEC. */
  public void closeFrom(int first) throws LaunchException {
    add(posix_spawn_file_actions_addclosefrom_np, first, 0, 0);
  }

  /** Has the child close a descriptor. */
  public void closeInChild(int fd) throws LaunchException {
    add(posix_spawn_file_actions_addclose, fd, 0, 0);
  }

  /** Has the child open a file that exists, as that descriptor. */
  public void open(int fd, byte[] file, int flags) throws LaunchException {
    try (Scratch copied = Scratch.take(file.length + 1)) {
      add(posix_spawn_file_actions_addopen, fd, copied.string(file), flags);
    }
  }

  /** Has the child call {@code fchdir}. glibc before 2.29 cannot. */
  public void fchdir(int fd) throws LaunchException {
    add(posix_spawn_file_actions_addfchdir_np, fd, 0, 0);
  }

  void chdir(byte[] directory) throws LaunchException {
    try (Scratch copied = Scratch.take(directory.length + 1)) {
      add(posix_spawn_file_actions_addchdir_np, copied.string(directory), 0, 0);
    }
  }

  private void add(Libc.Function action, long a, long b, long c) throws LaunchException {
    if (!libc.has(action)) {
      throw LaunchException.unsupported("this C library is too old: it has no " + action + ".");
    }
    int errno = libc.call(action, actions, a, b, c, 0, 0);
    if (errno != 0) {
      throw Errno.launchFailure(errno);
    }
  }

  /**
   * Makes the call, which blocks until the child has reached exec or failed. It opens no file and
   * loads no class of ours, so a restricted thread can make it.
   *
   * @return the pid, or a negated errno
   */
  public int invoke() {
    int errno = libc.call(posix_spawn, pid, path, actions, attributes, arguments, variables);
    return errno == 0 ? memory.bytes.getInt(0) : -errno;
  }

  @Override
  public void close() {
    libc.call(posix_spawn_file_actions_destroy, actions, 0, 0, 0, 0, 0);
    memory.close();
  }
}
