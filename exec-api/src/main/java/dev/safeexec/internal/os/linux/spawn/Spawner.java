package dev.safeexec.internal.os.linux.spawn;

import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawnattr_init;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawnattr_setflags;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawnattr_setsigdefault;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawnattr_setsigmask;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import java.nio.file.Path;

/** Prepares calls to {@code posix_spawn}. */
public final class Spawner {
  private static final int SETSIGDEF = 4;
  private static final int SETSIGMASK = 8;
  private static final int SETSID = 0x80;

  /** More than any libc's attributes, file actions or signal set takes. */
  static final int STRUCT_SIZE = 512;

  private static final int SIGSET_SIZE = 128;

  private final Libc libc;
  private final Environment environment;

  /** Holds both sets of attributes, which never change, for as long as this object lives. */
  private final Scratch constants = Scratch.take(Scratch.SMALL);

  private final long newSession;
  private final long sameSession;

  /** Sets up what all calls share. */
  public Spawner(Libc libc, Environment environment) {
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

  /** Returns a call that has its directory, and lacks its streams. */
  public SpawnCall prepare(ProcessSpec spec) throws LaunchException {
    SpawnCall call = new SpawnCall(spec, environment, spec.ownSession() ? newSession : sameSession);
    try {
      Path directory = spec.directory();
      if (directory != null) {
        call.chdir(OsString.of(directory).bytes());
      }
      return call;
    } catch (LaunchException | RuntimeException | Error e) {
      call.close();
      throw e;
    }
  }

  private int call(Libc.Function function, long a, long b, long c) {
    return libc.call(function, a, b, c, 0, 0, 0);
  }
}
