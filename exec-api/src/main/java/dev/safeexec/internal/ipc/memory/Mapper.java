package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps parts of a file, and unmaps them on request rather than at some later collection. From JDK
 * 22 an arena does that. Before, only {@code Unsafe} can, and later JDKs warn about its use. A
 * runtime that lacks it has to wait for the collection.
 */
public final class Mapper {
  /** An arena also makes a late access throw. */
  static final boolean HAS_ARENAS = Runtime.version().feature() >= 22;

  private static final String ARENA = "java.lang.foreign.Arena";
  private static final String SEGMENT = "java.lang.foreign.MemorySegment";

  private final List<ByteBuffer> mapped = new ArrayList<>();
  private @Nullable Object arena;

  /** Maps a part for reading and writing. */
  public ByteBuffer map(FileChannel channel, long position, long length) throws IOException {
    if (!HAS_ARENAS) {
      ByteBuffer buffer = channel.map(MapMode.READ_WRITE, position, length);
      mapped.add(buffer);
      return buffer;
    }
    try {
      Class<?> arenaType = Class.forName(ARENA);
      if (arena == null) {
        arena = arenaType.getMethod("ofShared").invoke(null);
      }
      Object segment =
          FileChannel.class
              .getMethod("map", MapMode.class, long.class, long.class, arenaType)
              .invoke(channel, MapMode.READ_WRITE, position, length, arena);
      return (ByteBuffer) Class.forName(SEGMENT).getMethod("asByteBuffer").invoke(segment);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK lacks java.lang.foreign", e);
    }
  }

  /** Nothing may touch the buffers from now on: before JDK 22 that would crash the JVM. */
  public void unmapAll() {
    try {
      if (arena != null) {
        Class.forName(ARENA).getMethod("close").invoke(arena);
        arena = null;
      }
      for (ByteBuffer buffer : mapped) {
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        unsafe
            .getType()
            .getMethod("invokeCleaner", ByteBuffer.class)
            .invoke(unsafe.get(null), buffer);
      }
    } catch (ClassNotFoundException noUnsafe) {
      // The module jdk.unsupported is missing.
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot unmap a file", e);
    } finally {
      mapped.clear();
    }
  }
}
