package dev.safeexec.internal.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** One direction of a relayed connection. It reads nothing while it has bytes left to write. */
final class OneWayCopy {
  private @Nullable ByteBuffer unwritten;
  private boolean started;
  private boolean ended;
  private boolean refused;

  boolean wantsToRead() {
    return !ended && unwritten == null;
  }

  boolean wantsToWrite() {
    return unwritten != null;
  }

  /** Whether anything, a byte or the end, has been taken from the source. */
  boolean started() {
    return started;
  }

  /** Whether nothing more will pass. */
  boolean ended() {
    return ended;
  }

  /** Whether it ended because the target would take no more. */
  boolean refused() {
    return refused;
  }

  /**
   * Moves what it can without waiting. A target that takes no more only ends this direction, since
   * its answer may still be on the way in the other.
   *
   * @throws IOException if the source was reset
   */
  void pump(SocketChannel source, SocketChannel target, ByteBuffer scratch) throws IOException {
    ByteBuffer bytes = unwritten;
    if (bytes == null) {
      int count = source.read(scratch.clear());
      if (count == 0) {
        return;
      }
      started = true;
      ended = count < 0;
      bytes = scratch.flip();
    }
    try {
      if (ended) {
        target.shutdownOutput();
        return;
      }
      target.write(bytes);
    } catch (IOException e) {
      unwritten = null;
      ended = true;
      refused = true;
      return;
    }
    if (!bytes.hasRemaining()) {
      unwritten = null;
    } else if (unwritten == null) {
      unwritten = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
    }
  }
}
