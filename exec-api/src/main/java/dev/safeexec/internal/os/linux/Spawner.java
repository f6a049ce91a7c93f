package dev.safeexec.internal.os.linux;

import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn_file_actions_addchdir_np;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn_file_actions_addclosefrom_np;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn_file_actions_adddup2;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn_file_actions_destroy;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawn_file_actions_init;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawnattr_init;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawnattr_setflags;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawnattr_setsigdefault;
import static dev.safeexec.internal.os.linux.Libc.Function.posix_spawnattr_setsigmask;

import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.unix.BusyFile;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The call to {@code posix_spawn}. */
final class Spawner {
  private static final int SETSIGDEF = 4;
  private static final int SETSIGMASK = 8;
  private static final int SETSID = 0x80;

  /** More than any libc's attributes, file actions or signal set takes. */
  private static final int STRUCT_SIZE = 512;

  private static final int SIGSET_SIZE = 128;

  /** Linux takes at most 6 MiB, so there is no use in copying more. */
  private static final int MOST_BYTES = 8 << 20;

  private final Libc libc;
  private final Environment environment;

  /** Holds both sets of attributes, which never change, for as long as this object lives. */
  private final Scratch constants = Scratch.take(Scratch.SMALL);

  private final long newSession;
  private final long sameSession;

  Spawner(Libc libc, Environment environment) {
    this.libc = libc;
    this.environment = environment;
    newSession = attributes(SETSID);
    sameSession = attributes(0);
  }

  /** Java threads block SIGQUIT, and the JVM may have been started with other signals ignored. */
  private long attributes(int flags) {
    long attributes = constants.reserve(STRUCT_SIZE);
    call(posix_spawnattr_init, attributes, 0, 0);
    call(posix_spawnattr_setflags, attributes, flags | SETSIGDEF | SETSIGMASK, 0);
    call(posix_spawnattr_setsigmask, attributes, signalSet(0), 0);
    call(posix_spawnattr_setsigdefault, attributes, signalSet(-1), 0);
    return attributes;
  }

  private long signalSet(long bits) {
    long set = constants.reserve(0);
    constants.bytes.putLong(bits).put(new byte[SIGSET_SIZE - Long.BYTES]);
    return set;
  }

  /**
   * Returns the pid, or a negated errno.
   *
   * @param streams for each of the child's streams, the descriptor to copy, or -1 to inherit it
   */
  int spawn(ProcessSpec spec, int[] streams) {
    List<byte[]> argv = new ArrayList<>(spec.argv().size());
    for (OsString word : spec.argv()) {
      argv.add(word.bytes());
    }
    List<byte[]> variables = environment.entriesFor(spec);
    byte[] program = OsString.of(spec.program()).bytes();
    Path directory = spec.directory();
    byte[] chdir = directory == null ? new byte[0] : OsString.of(directory).bytes();
    long size =
        2L * STRUCT_SIZE
            + program.length
            + chdir.length
            + Scratch.sizeOf(argv)
            + (variables == null ? 0 : Scratch.sizeOf(variables));
    if (size > MOST_BYTES) {
      return -Errno.E2BIG;
    }
    try (Scratch scratch = Scratch.take((int) size)) {
      long pid = scratch.reserve(Integer.BYTES);
      long actions = scratch.reserve(STRUCT_SIZE);
      long path = scratch.string(program);
      long arguments = scratch.strings(argv);
      long envp = variables == null ? environment.inherited() : scratch.strings(variables);
      long attributes = spec.ownSession() ? newSession : sameSession;
      call(posix_spawn_file_actions_init, actions, 0, 0);
      try {
        int errno = addActions(actions, streams, directory == null ? 0 : scratch.string(chdir));
        if (errno != 0) {
          return -errno;
        }
        int attempt = 0;
        do {
          errno = libc.call(posix_spawn, pid, path, actions, attributes, arguments, envp);
        } while (errno != 0 && BusyFile.retry(errno, attempt++));
        return errno == 0 ? scratch.bytes.getInt(0) : -errno;
      } finally {
        call(posix_spawn_file_actions_destroy, actions, 0, 0);
      }
    }
  }

  private int addActions(long actions, int[] streams, long directory) {
    int errno =
        directory == 0 ? 0 : call(posix_spawn_file_actions_addchdir_np, actions, directory, 0);
    for (int stream = 0; stream < streams.length && errno == 0; stream++) {
      if (streams[stream] >= 0) {
        errno = call(posix_spawn_file_actions_adddup2, actions, streams[stream], stream);
      }
    }
    // Most of the JVM's descriptors lack CLOEXEC.
    return errno != 0
        ? errno
        : call(posix_spawn_file_actions_addclosefrom_np, actions, streams.length, 0);
  }

  private int call(Libc.Function function, long a, long b, long c) {
    return libc.call(function, a, b, c, 0, 0, 0);
  }
}
