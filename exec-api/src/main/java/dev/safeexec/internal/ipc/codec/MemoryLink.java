package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.util.List;

/**
 * Hands the shared memory of messages to another JVM, ahead of their bytes, and keeps what arrives
 * until its message is read. Thread-safe.
 */
public abstract class MemoryLink implements AutoCloseable {
  MemoryLink() {}

  /**
   * Returns once the memory no longer depends on this JVM, which has then dropped the attachments.
   *
   * @throws IOException if the other JVM is gone or cannot have the memory, or this thread is
   *     interrupted (it stays so); the attachments are then still whole
   */
  public abstract void deliver(Attachments attachments) throws IOException;

  /** Takes in what the other JVM has delivered, because it has no room for more. */
  public void collect() {}

  /** Passes the holds on the regions of one message to the caller. */
  abstract List<Region> claim(long number);

  /** Lets go of the regions of a message that nobody will read, if any arrived. */
  abstract void free(long number);

  /** Ends the connection, and frees the memory of messages that were never read. */
  @Override
  public abstract void close();

  static CodecException missing(boolean closed) {
    return closed
        ? new CodecException("The message's shared memory was freed when its channel closed.")
        : Decoder.corrupt("it names shared memory that never arrived");
  }
}
