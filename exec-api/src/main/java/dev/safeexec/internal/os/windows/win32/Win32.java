package dev.safeexec.internal.os.windows.win32;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The calls into 64-bit Windows. Handles and pointers travel as {@code long}. */
final class Win32 {
  private static final String LAST_ERROR = "GetLastError";

  private final Map<Kernel32, MemorySegment> functions = new EnumMap<>(Kernel32.class);
  private final MemoryLayout stateLayout = Linker.Option.captureStateLayout();
  private final int lastErrorOffset =
      (int) stateLayout.byteOffset(MemoryLayout.PathElement.groupElement(LAST_ERROR));

  /**
   * Linking a call shape is the slow part of a cold start, so every function shares the longest. On
   * 64-bit Windows the caller clears the stack, and a function ignores arguments that it lacks.
   */
  private final MethodHandle downcall;

  Win32() {
    SymbolLookup library = SymbolLookup.libraryLookup("kernel32", Arena.global());
    for (Kernel32 function : Kernel32.values()) {
      MemorySegment symbol = library.find(function.name()).orElse(null);
      if (symbol == null) {
        throw new UnsatisfiedLinkError("kernel32 has no " + function);
      }
      functions.put(function, symbol);
    }
    MemoryLayout[] parameters = new MemoryLayout[Kernel32.MOST_ARGUMENTS];
    Arrays.fill(parameters, JAVA_LONG);
    downcall =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(JAVA_LONG, parameters),
                Linker.Option.captureCallState(LAST_ERROR));
  }

  /** As {@link Kernel32#call}. */
  long call(Kernel32 function, long[] arguments) {
    MemorySegment target = Objects.requireNonNull(functions.get(function));
    long[] a = Arrays.copyOf(arguments, Kernel32.MOST_ARGUMENTS);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(stateLayout);
      // Made before the call, so that a full heap cannot lose the call's outcome.
      ByteBuffer errors = state.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      long register =
          (long)
              downcall.invokeExact(
                  target, state, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
      return function.result(register, errors.getInt(lastErrorOffset));
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new LinkageError(function + " threw a checked exception", checked);
    }
  }

  /** Returns a little-endian buffer over memory that the caller keeps valid. */
  ByteBuffer view(long address, int length) {
    MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(length);
    return memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
