package dev.safeexec.internal.os.windows.win32;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.safeexec.internal.base.ContextLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Windows through JNA. */
final class JnaWin32 implements Win32 {
  private final Map<Kernel32, Function> functions = new EnumMap<>(Kernel32.class);

  JnaWin32() {
    // JNA starts a cleaner thread, which would keep our caller's class loader.
    ClassLoader context = ContextLoader.hide();
    try {
      NativeLibrary library = NativeLibrary.getInstance("kernel32");
      for (Kernel32 function : Kernel32.values()) {
        functions.put(function, library.getFunction(function.name()));
      }
    } finally {
      ContextLoader.restore(context);
    }
  }

  @Override
  public String name() {
    return "JNA";
  }

  @Override
  public long call(Kernel32 function, long[] arguments) {
    Object[] boxed = new Object[arguments.length];
    for (int i = 0; i < boxed.length; i++) {
      boxed[i] = arguments[i];
    }
    Function target = Objects.requireNonNull(functions.get(function));
    // JNA boxes the result. A BOOL comes from the cache, so a full heap cannot lose a call's
    // outcome.
    long register = function.returnsPointer() ? target.invokeLong(boxed) : target.invokeInt(boxed);
    return function.result(register, Native.getLastError());
  }

  @Override
  public ByteBuffer view(long address, int length) {
    return new Pointer(address).getByteBuffer(0, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
