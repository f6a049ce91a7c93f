package dev.safeexec.internal.ipc.codec;

import static java.util.Objects.requireNonNull;

import dev.safeexec.fork.SharedMemory;
import dev.safeexec.internal.ipc.memory.Lease;
import dev.safeexec.internal.ipc.memory.Region;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The private parts of {@link SharedMemory}, which it lends to this package as it loads.
 *
 * @param create makes a handle that takes over the caller's hold on a region
 */
public record MemoryHandles(
    Function<Region, SharedMemory> create, Function<SharedMemory, Lease> lease) {
  private static volatile @Nullable MemoryHandles installed;

  /** For {@link SharedMemory} alone. */
  public static void install(MemoryHandles handles) {
    installed = handles;
  }

  static MemoryHandles get() {
    try {
      MethodHandles.lookup().ensureInitialized(SharedMemory.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("SharedMemory is public", e);
    }
    return requireNonNull(installed);
  }
}
