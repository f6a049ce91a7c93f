package dev.safeexec.internal.os.linux.libc;

import java.nio.ByteBuffer;

/** All that a binding to the C library supplies. Pointers and integers travel as {@code long}. */
public interface Libc {
  /** The functions that are not plain system calls. Each name is the C name. */
  enum Function {
    posix_spawn(6),
    posix_spawn_file_actions_init(1),
    posix_spawn_file_actions_destroy(1),
    posix_spawn_file_actions_adddup2(3),
    posix_spawn_file_actions_addopen(5),
    posix_spawn_file_actions_addclose(2),
    posix_spawn_file_actions_addchdir_np(2),
    posix_spawn_file_actions_addfchdir_np(2),
    posix_spawn_file_actions_addclosefrom_np(2),
    posix_spawnattr_init(1),
    posix_spawnattr_setflags(2),
    posix_spawnattr_setsigdefault(2),
    posix_spawnattr_setsigmask(2),
    strlen(1);

    final int arity;

    Function(int arity) {
      this.arity = arity;
    }
  }

  /**
   * Returns the binding for this JDK, loading it on first use.
   *
   * @throws LinkageError if it cannot load; the linux engine is in use only where it can
   */
  static Libc get() {
    return Loader.libc();
  }

  /** Names the binding, for people. */
  String name();

  /** Says that a costly set-up would now pay off, if the binding has one. */
  default void expectManyCalls() {}

  /**
   * Tells whether a system call may take effect and then throw {@link OutOfMemoryError}, because
   * its result is boxed. That cannot befall a result below 128.
   */
  default boolean boxesResults() {
    return false;
  }

  /** Makes a system call, and returns its result or the negated errno. */
  long syscall(long number, long a, long b, long c, long d, long e, long f);

  /** Tells whether this C library has the function. Older ones lack those that end in _np. */
  boolean has(Function function);

  /**
   * Calls a function that returns {@code int}. Pass 0 for the arguments that it lacks.
   *
   * @throws UnsatisfiedLinkError if this C library lacks it
   */
  int call(Function function, long a, long b, long c, long d, long e, long f);

  /** Returns the current value of {@code environ}. */
  long environ();

  /** Returns the address of a direct buffer's first byte. */
  long address(ByteBuffer direct);

  /** Returns a buffer, in native byte order, over memory that the caller keeps valid. */
  ByteBuffer view(long address, int length);
}
