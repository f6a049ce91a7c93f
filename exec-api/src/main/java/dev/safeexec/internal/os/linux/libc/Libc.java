package dev.safeexec.internal.os.linux.libc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * The C library, through {@code java.lang.foreign}. Pointers and integers travel as {@code long}.
 */
public final class Libc {
  /** The functions that are not plain system calls. Each name is the C name. */
  public enum Function {
    posix_spawn,
    posix_spawn_file_actions_init,
    posix_spawn_file_actions_destroy,
    posix_spawn_file_actions_adddup2,
    posix_spawn_file_actions_addopen,
    posix_spawn_file_actions_addclose,
    posix_spawn_file_actions_addchdir_np,
    posix_spawn_file_actions_addfchdir_np,
    posix_spawn_file_actions_addclosefrom_np,
    posix_spawnattr_init,
    posix_spawnattr_setflags,
    posix_spawnattr_setsigdefault,
    posix_spawnattr_setsigmask,
    strlen
  }

  // Linking a call shape is the slow part of a cold start, so every function shares this one.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  JAVA_LONG),
              Linker.Option.captureCallState("errno"));
  private static final long RTLD_DEFAULT = 0;
  private static final long STATE_SIZE = Linker.Option.captureStateLayout().byteSize();

  private final Map<Function, MemorySegment> functions = new HashMap<>();
  private final MemorySegment syscall;
  private final ByteBuffer environ;

  /** Takes the errno of the calls that report errors by their result. Never read. */
  private final MemorySegment unreadState =
      MemorySegment.ofBuffer(ByteBuffer.allocateDirect((int) STATE_SIZE));

  Libc() {
    SymbolLookup libc = Linker.nativeLinker().defaultLookup();
    for (Function function : Function.values()) {
      MemorySegment symbol = libc.find(function.name()).orElse(null);
      if (symbol != null) {
        functions.put(function, symbol);
      }
    }
    syscall = find(libc, "syscall");
    environ = view(findEnviron(libc), Long.BYTES);
  }

  /**
   * A program that embeds the JVM may have its own copy of the variable, and then the C library's
   * stays null. A search of the whole process finds the one in use.
   */
  private long findEnviron(SymbolLookup libc) {
    try (Arena arena = Arena.ofConfined()) {
      byte[] text = "environ\0".getBytes(StandardCharsets.US_ASCII);
      MemorySegment name = arena.allocate(text.length);
      name.asByteBuffer().put(text);
      long address =
          invoke(find(libc, "dlsym"), unreadState, RTLD_DEFAULT, name.address(), 0, 0, 0, 0, 0);
      return address != 0 ? address : find(libc, "environ").address();
    }
  }

  private static MemorySegment find(SymbolLookup libc, String name) {
    MemorySegment symbol = libc.find(name).orElse(null);
    if (symbol == null) {
      throw new UnsatisfiedLinkError("the C library has no " + name);
    }
    return symbol;
  }

  /**
   * Returns the one instance, loading it on first use.
   *
   * @throws LinkageError if it cannot load; the linux engine is in use only where it can
   */
  public static Libc get() {
    return Loader.libc();
  }

  /** Makes a system call, and returns its result or the negated errno. */
  public long syscall(long number, long a, long b, long c, long d, long e, long f) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(STATE_SIZE, Integer.BYTES);
      long result = invoke(syscall, state, number, a, b, c, d, e, f);
      // On Linux the state is errno alone. A buffer reads it without linking a VarHandle.
      return result == -1 ? -state.asByteBuffer().order(ByteOrder.nativeOrder()).getInt(0) : result;
    }
  }

  /** Tells whether this C library has the function. Older ones lack those that end in _np. */
  public boolean has(Function function) {
    return functions.containsKey(function);
  }

  /**
   * Calls a function that returns {@code int}. Pass 0 for the arguments that it lacks.
   *
   * @throws UnsatisfiedLinkError if this C library lacks it
   */
  public int call(Function function, long a, long b, long c, long d, long e, long f) {
    MemorySegment bound = functions.get(function);
    if (bound == null) {
      throw new UnsatisfiedLinkError("the C library has no " + function);
    }
    return (int) invoke(bound, unreadState, a, b, c, d, e, f, 0);
  }

  private static long invoke(
      MemorySegment function,
      MemorySegment state,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g) {
    try {
      return (long) CALL.invokeExact(function, state, a, b, c, d, e, f, g);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new LinkageError("A C function threw a checked exception", checked);
    }
  }

  /** Returns the current value of {@code environ}. */
  public long environ() {
    return environ.getLong(0);
  }

  /** Returns the address of a direct buffer's first byte. */
  public long address(ByteBuffer direct) {
    return MemorySegment.ofBuffer(direct).address() - direct.position();
  }

  /** Returns a buffer, in native byte order, over memory that the caller keeps valid. */
  public ByteBuffer view(long address, int length) {
    return MemorySegment.ofAddress(address)
        .reinterpret(length)
        .asByteBuffer()
        .order(ByteOrder.nativeOrder());
  }
}
