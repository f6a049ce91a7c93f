package dev.safeexec.internal.ipc.memory;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Unix socket whose packets are one number and one open descriptor, which the JDK's sockets
 * cannot carry. No call blocks. It needs Linux's system calls, and is thread-safe.
 */
public final class DescriptorSocket implements Closeable {
  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_SEQPACKET = 5;
  private static final int SOCK_CLOEXEC = 0x80000;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_CMSG_CLOEXEC = 0x40000000;
  private static final int ETOOMANYREFS = 109;

  // Offsets in the block that one call uses: a msghdr, an iovec, the number, and a cmsghdr.
  private static final int CONTROL_LENGTH = 40;
  private static final int VECTOR = 56;
  private static final int TAG = 72;
  private static final int CONTROL = 80;
  private static final int DESCRIPTOR = CONTROL + 16;
  private static final int BLOCK_BYTES = 104;

  /** Room for exactly one descriptor. The kernel closes any more that a packet has. */
  private static final int CONTROL_BYTES = 20;

  private int socket; // Guarded by this. Negative once closed.

  /**
   * One packet.
   *
   * @param descriptor the caller's to close; negative if none came, as when none was free
   */
  public record Packet(long tag, int descriptor) {}

  private DescriptorSocket(int socket) {
    this.socket = socket;
  }

  /** Returns two sockets that are connected to each other. */
  public static DescriptorSocket[] pair() throws IOException {
    try (Scratch ends = Scratch.take(2 * Integer.BYTES)) {
      long result =
          Syscall.SOCKETPAIR.call(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.address);
      Errno.check(result, "socketpair");
      return new DescriptorSocket[] {
        new DescriptorSocket(ends.bytes.getInt(0)),
        new DescriptorSocket(ends.bytes.getInt(Integer.BYTES))
      };
    }
  }

  /** Connects to one of the JDK's listeners, for the sake of a socket whose number is known. */
  public static DescriptorSocket connect(Path listener) throws IOException {
    byte[] path =
        listener.toString().getBytes(Charset.forName(System.getProperty("sun.jnu.encoding")));
    int socket = Errno.check(Syscall.SOCKET.call(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC), "socket");
    try (Scratch address = Scratch.take(Short.BYTES + path.length + 1)) {
      address.bytes.putShort((short) AF_UNIX).put(path).put((byte) 0);
      Errno.check(
          Syscall.CONNECT.call(socket, address.address, address.bytes.position()), "connect");
      return new DescriptorSocket(socket);
    } catch (IOException | Error e) {
      Syscall.CLOSE.call(socket);
      throw e;
    }
  }

  /** Takes the socket that is stdin, and puts the descriptor that waits in it in its place. */
  public static DescriptorSocket takeFromStdin() throws IOException {
    int copy = Errno.check(Syscall.FCNTL.call(0, F_DUPFD_CLOEXEC, 3), "fcntl");
    DescriptorSocket socket = new DescriptorSocket(copy);
    Packet first = socket.receive();
    if (first == null) {
      throw new EOFException("No socket is waiting in stdin.");
    }
    Errno.check(Syscall.DUP3.call(first.descriptor(), 0, 0), "dup3");
    closeDescriptor(first.descriptor());
    return socket;
  }

  /** Closes the descriptor of a packet, if it has one. */
  public static void closeDescriptor(int descriptor) {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
    }
  }

  /** Returns this socket's own descriptor. */
  public synchronized int number() {
    return socket;
  }

  /**
   * Sends a copy of a descriptor, which stays open in transit even if this process exits.
   *
   * @return false if there is no room until the other side takes some
   */
  @CanIgnoreReturnValue
  public synchronized boolean send(long tag, int descriptor) throws IOException {
    try (Scratch block = newBlock()) {
      block.bytes.putLong(TAG, tag).putLong(CONTROL, CONTROL_BYTES);
      block.bytes.putInt(CONTROL + 8, SOL_SOCKET).putInt(CONTROL + 12, SCM_RIGHTS);
      block.bytes.putInt(DESCRIPTOR, descriptor);
      long result = Syscall.SENDMSG.call(socket, block.address, MSG_DONTWAIT | MSG_NOSIGNAL);
      return result != -Errno.EAGAIN
          && result != -ETOOMANYREFS
          && Errno.check(result, "sendmsg") > 0;
    }
  }

  /** Returns the next packet, or null if none is waiting. */
  public synchronized @Nullable Packet receive() {
    try (Scratch block = newBlock()) {
      int flags = MSG_DONTWAIT | MSG_CMSG_CLOEXEC;
      long result = Syscall.RECVMSG.call(socket, block.address, flags);
      if (result < 0 && result != -Errno.EAGAIN) {
        // A peer that died with packets unread is reported once, ahead of the packets that it sent.
        result = Syscall.RECVMSG.call(socket, block.address, flags);
      }
      boolean hasDescriptor =
          result >= 0
              && block.bytes.getLong(CONTROL_LENGTH) == CONTROL_BYTES
              && block.bytes.getInt(CONTROL + 12) == SCM_RIGHTS;
      return result > 0 || hasDescriptor
          ? new Packet(
              block.bytes.getLong(TAG), hasDescriptor ? block.bytes.getInt(DESCRIPTOR) : -1)
          : null;
    }
  }

  private static Scratch newBlock() {
    Scratch block = Scratch.take(BLOCK_BYTES);
    block.bytes.put(0, new byte[BLOCK_BYTES]);
    block.bytes.putLong(16, block.address + VECTOR).putLong(24, 1);
    block.bytes.putLong(32, block.address + CONTROL).putLong(CONTROL_LENGTH, CONTROL_BYTES);
    block.bytes.putLong(VECTOR, block.address + TAG).putLong(VECTOR + 8, Long.BYTES);
    return block;
  }

  @Override
  public synchronized void close() {
    closeDescriptor(socket);
    socket = -1;
  }
}
