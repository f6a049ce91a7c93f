package dev.safeexec.internal.fork;

import dev.safeexec.fork.Channel;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TypedChannel} as users see it.
 *
 * @param <R> what this side receives
 * @param <S> what this side sends
 */
public class JvmChannel<R extends @Nullable Object, S extends @Nullable Object>
    extends TypedChannel<R, S> implements Channel<R, S> {
  /** Creates a channel whose errors call the other side {@code peer}. */
  public JvmChannel(Endpoint endpoint, WireFormat<R> in, WireFormat<S> out, String peer) {
    super(endpoint, in, out, peer);
  }
}
