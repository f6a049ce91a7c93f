package dev.safeexec.cluster;

import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Link;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where a worker wants connections relayed. It is left in the link's shared page, not queued, so
 * that the primary has it the moment the worker is ready, whatever messages are waiting.
 */
final class RelayTarget {
  private static final WireFormat<InetSocketAddress> WIRE =
      ForkInternals.wireFormat(InetSocketAddress.class, RelayTarget.class);

  private RelayTarget() {}

  static void publish(Link link, InetSocketAddress address) {
    ByteBuffer page = link.sharedArea();
    Encoder out = new Encoder(page.capacity() - Integer.BYTES);
    WIRE.write(address, out);
    page.putInt(0, out.size()).put(Integer.BYTES, out.toByteArray());
  }

  /** Returns null for a worker that accepts from the inherited listener. */
  static @Nullable InetSocketAddress read(Link link) {
    ByteBuffer page = link.sharedArea();
    int length = page.getInt(0);
    return length == 0 ? null : WIRE.read(page.slice(Integer.BYTES, length), null);
  }
}
