package dev.safeexec.cluster;

import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.SharedArea;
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
    Encoder out = new Encoder(SharedArea.BYTES - Integer.BYTES);
    out.writeInt(0);
    WIRE.write(address, out);
    out.putInt(0, out.size() - Integer.BYTES);
    link.sharedArea().put(0, out.toByteArray());
  }

  /** Returns null for a worker that accepts from the inherited listener. */
  static @Nullable InetSocketAddress read(Link link) {
    ByteBuffer page = link.sharedArea().copy();
    int length = page.getInt(0);
    return length == 0 ? null : WIRE.read(page.slice(Integer.BYTES, length), null);
  }
}
