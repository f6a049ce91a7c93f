package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;

/** Maps parts of a file, and unmaps them on request rather than at some later collection. */
public final class Mapper {
  private final Arena arena = Arena.ofShared();

  /** Maps a part for reading and writing. */
  public ByteBuffer map(FileChannel channel, long position, long length) throws IOException {
    return channel.map(MapMode.READ_WRITE, position, length, arena).asByteBuffer();
  }

  /** Makes every later access throw IllegalStateException. Calling it again does nothing. */
  public void unmapAll() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
