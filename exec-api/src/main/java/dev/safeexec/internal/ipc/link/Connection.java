package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.ipc.memory.DescriptorSocket;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A new link, and a socket for handing over shared memory if messages may hold any. That is one of
 * two kinds, and the caller closes it.
 *
 * @param memorySocket between JVMs that can open each other's files
 * @param descriptorSocket between a parent and a sandboxed fork
 */
public record Connection(
    Link link, @Nullable SocketChannel memorySocket, @Nullable DescriptorSocket descriptorSocket) {
  /** Closes everything, for a connection that will not be used. */
  public void discard() {
    try (memorySocket;
        descriptorSocket) {
      link.close();
    } catch (IOException ignored) {
      // Nothing was buffered, so nothing is lost.
    }
  }
}
