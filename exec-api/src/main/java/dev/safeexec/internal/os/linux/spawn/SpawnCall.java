package dev.safeexec.internal.os.linux.spawn;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addchdir_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addclose;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addclosefrom_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_adddup2;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addfchdir_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addopen;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_destroy;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_init;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.tree.ProcessTable;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call to {@code posix_spawn}. Its file actions come in this order: {@link #connect}, {@link
 * #dup2} for descriptors to keep, {@link #closeFrom}, then any others. One thread at a time may use
 * it.
 */
public final class SpawnCall implements AutoCloseable {
  /** Linux takes at most 6 MiB, so there is no use in copying more. */
  private static final int MOST_BYTES = 8 << 20;

  private static final int CLONE_FS = 0x200;
  private static final byte[] JVM_DIRECTORY = "/proc/self/cwd".getBytes(UTF_8);

  private final Libc libc = Libc.get();
  private final Scratch memory;
  private final long pid;
  private final long actions;
  private final long path;
  private final long arguments;
  private final long variables;
  private final long attributes;

  /** Where the invoking thread must go, if the child cannot be told to. */
  private byte @Nullable [] threadDirectory;

  /** The number below which the child closes descriptors one by one, if it does. */
  private int closesBelow = Integer.MAX_VALUE;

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

  /** Gives the child its three streams. */
  public void connect(Streams streams) throws LaunchException {
    byte[] terminal = streams.terminal();
    if (terminal != null) {
      // Opening it, unlike copying it, makes it the controlling terminal of the new session.
      open(0, terminal, Descriptors.O_RDWR);
      dup2(0, 1);
      dup2(0, 2);
    }
    for (int stream = 0; terminal == null && stream < Streams.COUNT; stream++) {
      int source = streams.source(stream);
      if (source != Streams.INHERIT) {
        dup2(source == Streams.MERGE ? 1 : source, stream);
      }
    }
  }

  /** Has the child copy a descriptor. The copy survives exec. */
  public void dup2(int from, int to) throws LaunchException {
    add(posix_spawn_file_actions_adddup2, from, to, 0);
  }

  /**
   * Has the child close all from that number up. Most of the JVM's descriptors lack CLOEXEC. Not
   * every C library can say "all", so the child must be held for {@link #requireAllClosed}.
   */
  public void closeFrom(int first) throws LaunchException {
    if (libc.has(posix_spawn_file_actions_addclosefrom_np)) {
      add(posix_spawn_file_actions_addclosefrom_np, first, 0, 0);
      return;
    }
    // The table grows by doubling, and may do so once before the child is made.
    closesBelow = 2 * descriptorTableSize();
    for (int fd = first; fd < closesBelow; fd++) {
      int errno = libc.call(posix_spawn_file_actions_addclose, actions, fd, 0, 0, 0, 0);
      if (errno == Errno.EBADF) {
        return; // glibc refuses numbers that are above the limit, and so cannot be in use.
      }
      Errno.checkLaunch(-errno);
    }
  }

  /** Refuses a held child that may have a descriptor which {@link #closeFrom} did not reach. */
  void requireAllClosed(int child) throws LaunchException {
    if (closesBelow == Integer.MAX_VALUE) {
      return;
    }
    // It must be through with them before it gets a limit on open files: glibc checks each number.
    while (ProcessTable.isBusy(child)) {
      Descriptors.sleep(MILLISECOND / 10);
    }
    if (descriptorTableSize() > closesBelow) {
      throw LaunchException.outOfResources(
          "the JVM opened so many files during the launch that the program might have inherited one. Try again.");
    }
  }

  private static int descriptorTableSize() throws LaunchException {
    String status = Descriptors.read("/proc/thread-self/status");
    String label = "\nFDSize:";
    if (status == null || !status.contains(label)) {
      throw LaunchException.outOfResources(
          "/proc could not be read. Close some files, or mount it.");
    }
    int start = status.indexOf(label) + label.length();
    return Integer.parseInt(status.substring(start, status.indexOf('\n', start)).strip());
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
    if (!libc.has(posix_spawn_file_actions_addchdir_np)) {
      threadDirectory = directory;
      return;
    }
    try (Scratch copied = Scratch.take(directory.length + 1)) {
      add(posix_spawn_file_actions_addchdir_np, copied.string(directory), 0, 0);
    }
  }

  private void add(Libc.Function action, long a, long b, long c) throws LaunchException {
    if (!libc.has(action)) {
      throw LaunchException.unsupported("this C library is too old: it has no " + action + ".");
    }
    Errno.checkLaunch(-libc.call(action, actions, a, b, c, 0, 0));
  }

  /** Tells whether {@link #invoke} gives the thread a directory of its own, for good. */
  boolean movesThread() {
    return threadDirectory != null;
  }

  /**
   * Makes the call, which blocks until the child has reached exec or failed. It opens no file and
   * loads no class of ours, so a restricted thread can make it.
   *
   * @return the pid, or a negated errno
   */
  public int invoke() {
    if (threadDirectory == null) {
      return spawn();
    }
    long moved = Syscall.UNSHARE.call(CLONE_FS);
    moved = moved < 0 ? moved : moveThread(threadDirectory);
    int result = moved < 0 ? (int) moved : spawn();
    try {
      moveThread(JVM_DIRECTORY);
    } catch (OutOfMemoryError stays) {
      // It only keeps the directory busy until it moves again or ends.
    }
    return result;
  }

  @CanIgnoreReturnValue
  private static long moveThread(byte[] directory) {
    try (Scratch path = Scratch.take(directory.length + 1)) {
      return Syscall.CHDIR.call(path.string(directory));
    }
  }

  private int spawn() {
    int errno = libc.call(posix_spawn, pid, path, actions, attributes, arguments, variables);
    return errno == 0 ? memory.bytes.getInt(0) : -errno;
  }

  @Override
  public void close() {
    libc.call(posix_spawn_file_actions_destroy, actions, 0, 0, 0, 0, 0);
    memory.close();
  }
}
