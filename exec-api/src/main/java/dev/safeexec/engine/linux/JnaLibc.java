package dev.safeexec.engine.linux;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** The C library through JNA's direct mapping. */
final class JnaLibc implements Libc {
  private final Pointer environ;

  JnaLibc() {
    // The functions outlive this handle, and an open one keeps JNA's cleaner thread running.
    // JNA shares handles that have equal options, so an option of our own makes this one private.
    try (NativeLibrary process = NativeLibrary.getProcess(Map.of("owner", "safe-exec"))) {
      Native.register(C.class, process);
      environ = process.getGlobalVariableAddress("environ");
    }
  }

  @Override
  public String name() {
    return "JNA";
  }

  @Override
  public long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long result = C.syscall(number, a, b, c, d, e, f);
    return result == -1 ? -Native.getLastError() : result;
  }

  @Override
  public int call(Function function, long a, long b, long c, long d, long e, long f) {
    return switch (function) {
      case posix_spawn -> C.posix_spawn(a, b, c, d, e, f);
      case posix_spawn_file_actions_init -> C.posix_spawn_file_actions_init(a);
      case posix_spawn_file_actions_destroy -> C.posix_spawn_file_actions_destroy(a);
      case posix_spawn_file_actions_adddup2 -> C.posix_spawn_file_actions_adddup2(a, b, c);
      case posix_spawn_file_actions_addchdir_np -> C.posix_spawn_file_actions_addchdir_np(a, b);
      case posix_spawn_file_actions_addclosefrom_np ->
          C.posix_spawn_file_actions_addclosefrom_np(a, b);
      case posix_spawnattr_init -> C.posix_spawnattr_init(a);
      case posix_spawnattr_setflags -> C.posix_spawnattr_setflags(a, b);
      case posix_spawnattr_setsigdefault -> C.posix_spawnattr_setsigdefault(a, b);
      case posix_spawnattr_setsigmask -> C.posix_spawnattr_setsigmask(a, b);
      case strlen -> C.strlen(a);
    };
  }

  @Override
  public long environ() {
    return environ.getLong(0);
  }

  @Override
  public long address(ByteBuffer direct) {
    return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
  }

  @Override
  public ByteBuffer view(long address, int length) {
    return new Pointer(address).getByteBuffer(0, length).order(ByteOrder.nativeOrder());
  }

  private static final class C {
    static native long syscall(long number, long a, long b, long c, long d, long e, long f);

    static native int posix_spawn(
        long pid, long path, long actions, long attributes, long argv, long envp);

    static native int posix_spawn_file_actions_init(long actions);

    static native int posix_spawn_file_actions_destroy(long actions);

    static native int posix_spawn_file_actions_adddup2(long actions, long from, long to);

    static native int posix_spawn_file_actions_addchdir_np(long actions, long path);

    static native int posix_spawn_file_actions_addclosefrom_np(long actions, long first);

    static native int posix_spawnattr_init(long attributes);

    static native int posix_spawnattr_setflags(long attributes, long flags);

    static native int posix_spawnattr_setsigdefault(long attributes, long signals);

    static native int posix_spawnattr_setsigmask(long attributes, long signals);

    static native int strlen(long text);
  }
}
