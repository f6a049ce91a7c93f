package dev.safeexec.internal.os.linux.libc;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.safeexec.internal.base.ContextLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The C library through JNA. System calls use JNA's direct mapping once the binding is known to be
 * busy: it is three times as fast, but takes 20 ms to set up, and pins its class loader for good.
 * So a program that runs one command, and a redeployable application, stay with plain function
 * calls.
 */
final class JnaLibc implements Libc {
  private final Map<Function, com.sun.jna.Function> functions = new HashMap<>();
  private final com.sun.jna.Function syscall;
  private final Pointer environ;

  private volatile boolean mapped;

  JnaLibc() {
    // JNA runs ldconfig as it starts, and the JDK's reaper thread would keep our caller's loader.
    ClassLoader context = ContextLoader.hide();
    NativeLibrary process = null;
    try {
      process = open();
      for (Function function : Function.values()) {
        try {
          functions.put(function, process.getFunction(function.name()));
        } catch (UnsatisfiedLinkError absent) {
          // Only a call to it fails.
        }
      }
      syscall = process.getFunction("syscall");
      environ = process.getGlobalVariableAddress("environ");
    } finally {
      ContextLoader.restore(context);
      if (process != null) {
        close(process);
      }
    }
  }

  /** JNA shares handles that have equal options, so an option of our own lets us close this one. */
  private static NativeLibrary open() {
    return NativeLibrary.getProcess(Map.of("owner", "safe-exec"));
  }

  // JNA has close() only since 5.12.
  @SuppressWarnings("deprecation")
  private static void close(NativeLibrary process) {
    process.dispose();
    JnaCleaner.dismissIfIdle();
  }

  @Override
  public String name() {
    return "JNA";
  }

  @Override
  public long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long result =
        mapped
            ? Mapped.syscall(number, a, b, c, d, e, f)
            : syscall.invokeLong(new Object[] {number, a, b, c, d, e, f});
    return result == -1 ? -Native.getLastError() : result;
  }

  @Override
  public synchronized void expectManyCalls() {
    if (!mapped && JnaLibc.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
      NativeLibrary process = open();
      try {
        Native.register(Mapped.class, process);
        mapped = true;
      } catch (UnsatisfiedLinkError noExecutableMemory) {
        // libffi needs a descriptor and an executable directory for this. Plain calls do not.
      } finally {
        close(process);
      }
    }
  }

  @Override
  public boolean boxesResults() {
    return !mapped;
  }

  @Override
  public boolean has(Function function) {
    return functions.containsKey(function);
  }

  @Override
  public int call(Function function, long a, long b, long c, long d, long e, long f) {
    com.sun.jna.Function bound = functions.get(function);
    if (bound == null) {
      throw new UnsatisfiedLinkError("the C library has no " + function);
    }
    // Each argument costs as much as a system call.
    return bound.invokeInt(Arrays.copyOf(new Object[] {a, b, c, d, e, f}, function.arity));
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

  private static final class Mapped {
    static native long syscall(long number, long a, long b, long c, long d, long e, long f);
  }
}
