package dev.safeexec.internal.net;

import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.OptionalInt;

/**
 * A listening socket. It is the JDK's own, so that the same one can be relayed and inherited.
 *
 * @param address where it listens, with the port that was chosen if any would do
 * @param descriptor its number, if that was asked for
 */
public record ListeningSocket(
    ServerSocketChannel channel, InetSocketAddress address, OptionalInt descriptor) {
  /** Connections wait here while workers are replaced. The system lowers it to its own limit. */
  private static final int BACKLOG = 65_535;

  private static final int ADDRESS_BYTES = 128;
  private static final int PORT_OFFSET = 2;
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;

  /**
   * Starts listening.
   *
   * @param inheritable whether to find the descriptor, which needs the linux engine
   */
  public static ListeningSocket open(InetSocketAddress address, boolean inheritable)
      throws IOException {
    OpenSockets before = inheritable ? OpenSockets.now() : null;
    ServerSocketChannel channel = ServerSocketChannel.open();
    try {
      InetSocketAddress bound =
          (InetSocketAddress) channel.bind(address, BACKLOG).getLocalAddress();
      return new ListeningSocket(
          channel,
          new InetSocketAddress(address.getAddress(), bound.getPort()),
          before == null ? OptionalInt.empty() : OptionalInt.of(find(before, bound.getPort())));
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Java does not tell a channel's descriptor: it is the one new socket that has this port. */
  private static int find(OpenSockets before, int port) throws IOException {
    List<Integer> found = before.newer().stream().filter(fd -> portOf(fd) == port).toList();
    if (found.size() != 1) {
      throw new IOException("another thread bound a socket to the same port at the same moment");
    }
    return found.get(0);
  }

  private static int portOf(int descriptor) {
    ByteBuffer name = ByteBuffer.allocateDirect(ADDRESS_BYTES + Integer.BYTES);
    name.order(ByteOrder.nativeOrder()).putInt(ADDRESS_BYTES, ADDRESS_BYTES);
    long address = Libc.get().address(name);
    long result = Syscall.GETSOCKNAME.call(descriptor, address, address + ADDRESS_BYTES);
    int family = name.getShort(0);
    return result == 0 && (family == AF_INET || family == AF_INET6)
        ? name.order(ByteOrder.BIG_ENDIAN).getChar(PORT_OFFSET)
        : -1;
  }
}
