package dev.safeexec.internal.ipc.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.internal.ipc.memory.DescriptorSocket;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * All that a fork needs in order to connect to a {@link Rendezvous}.
 *
 * @param host for {@link Route#LOOPBACK}, the numeric address
 * @param secret for {@link Route#LOOPBACK}, what each socket must begin with; otherwise empty
 * @param carriesMemory whether messages may hold shared memory
 */
public record Invitation(
    Route route, String host, int port, String secret, QueueLimits limits, boolean carriesMemory) {

  /** Writes what {@link #read} reads. */
  public void write(DataOutputStream out) throws IOException {
    out.writeUTF(route.name());
    out.writeUTF(host);
    out.writeInt(port);
    out.writeUTF(secret);
    out.writeInt(limits.messageBytes());
    out.writeInt(limits.queuedMessages());
    out.writeInt(limits.queuedBytes());
    out.writeBoolean(carriesMemory);
  }

  /** Reads one. */
  public static Invitation read(DataInputStream in) throws IOException {
    return new Invitation(
        Route.valueOf(in.readUTF()),
        in.readUTF(),
        in.readInt(),
        in.readUTF(),
        new QueueLimits(in.readInt(), in.readInt(), in.readInt()),
        in.readBoolean());
  }

  int socketCount() {
    return route == Route.STDIN ? 1 : carriesMemory ? 3 : 2;
  }

  /** Connects, in the fork. The directory may vanish as soon as this returns. */
  public Connection connect(LaunchDirectory directory) throws IOException {
    LinkMemory memory = LinkMemory.open(directory.memory());
    if (route == Route.STDIN) {
      return connectThroughStdin(memory);
    }
    List<SocketChannel> sockets = new ArrayList<>();
    while (sockets.size() < socketCount()) {
      SocketChannel socket =
          route == Route.UNIX_SOCKET
              ? SocketChannel.open(UnixDomainSocketAddress.of(directory.socket()))
              : SocketChannel.open(new InetSocketAddress(InetAddress.getByName(host), port))
                  .setOption(StandardSocketOptions.TCP_NODELAY, true);
      String greeting = secret + (char) sockets.size();
      socket.write(ByteBuffer.wrap(greeting.getBytes(ISO_8859_1)));
      sockets.add(socket);
    }
    Link link = new Link(memory, sockets.get(0), sockets.get(1), limits, false);
    return new Connection(link, carriesMemory ? sockets.get(2) : null, null);
  }

  private Connection connectThroughStdin(LinkMemory memory) throws IOException {
    DescriptorSocket descriptors = carriesMemory ? DescriptorSocket.takeFromStdin() : null;
    new FileOutputStream(FileDescriptor.in).write(0);
    // The answer comes once the link's file has no name, by which later code could shorten it.
    if (new FileInputStream(FileDescriptor.in).read() < 0) {
      throw new EOFException("The parent has gone.");
    }
    if (!(System.inheritedChannel() instanceof SocketChannel socket)) {
      throw new IOException("Stdin is not the socket to the parent.");
    }
    // The channel has a copy of the descriptor. The JDK reopens a closed stdin on the null device.
    System.in.close();
    System.setIn(InputStream.nullInputStream());
    return new Connection(new Link(memory, socket, socket, limits, false), null, descriptors);
  }
}
