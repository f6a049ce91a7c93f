package dev.safeexec.testing;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.function.ToIntFunction;

/** Calls the system without the library, so that the library does not judge itself. */
public final class NativeCalls {
  private NativeCalls() {}

  /** Binds a function of the C library, or of kernel32, that returns an int. */
  public static ToIntFunction<long[]> function(String name, int arity) {
    SymbolLookup library =
        System.getProperty("os.name").startsWith("Windows")
            ? SymbolLookup.libraryLookup("kernel32", Arena.global())
            : Linker.nativeLinker().defaultLookup();
    MemoryLayout[] parameters =
        Collections.nCopies(arity, ValueLayout.JAVA_LONG).toArray(new MemoryLayout[0]);
    MethodHandle call =
        Linker.nativeLinker()
            .downcallHandle(
                library.findOrThrow(name), FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters))
            .asSpreader(long[].class, arity);
    return arguments -> {
      try {
        return (int) call.invokeExact(arguments);
      } catch (Throwable e) {
        throw new AssertionError(name, e);
      }
    };
  }
}
