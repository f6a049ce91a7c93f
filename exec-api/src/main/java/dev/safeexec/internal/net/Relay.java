package dev.safeexec.internal.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Accepts connections and passes their bytes to and from backends, taken in turn. While it has no
 * backend it accepts nothing, so clients wait in the listener's queue. Thread-safe.
 */
public final class Relay {
  /** One thread relays about as much as this many cores can serve. */
  private static final int CORES_PER_LOOP = 4;

  private final List<Backend> backends = new CopyOnWriteArrayList<>();
  private final AtomicInteger turn = new AtomicInteger();
  private final List<RelayLoop> loops = new ArrayList<>();

  /** Starts the threads. The listener stays the caller's to close. */
  public Relay(ServerSocketChannel listener) throws IOException {
    listener.configureBlocking(false);
    int count = Math.max(1, Runtime.getRuntime().availableProcessors() / CORES_PER_LOOP);
    try {
      while (loops.size() < count) {
        loops.add(RelayLoop.start(this, listener));
      }
    } catch (IOException | OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  /** Starts passing connections to a server. */
  public Backend add(InetSocketAddress address) {
    Backend backend = new Backend(address);
    backends.add(backend);
    wake();
    return backend;
  }

  /** Passes no more connections to a backend. Those that it has go on. It is safe to repeat. */
  public void remove(Backend backend) {
    backend.admitNoMore();
    backends.remove(backend);
  }

  /** Makes the threads notice a change, such as that the listener has been closed. */
  public void wake() {
    // No lambda: a backend that has been added must not be lost to a full heap here.
    for (int i = 0; i < loops.size(); i++) {
      loops.get(i).wake();
    }
  }

  /** Closes every connection, and returns once the threads have ended. */
  public void close() {
    loops.forEach(RelayLoop::close);
  }

  boolean hasBackend() {
    return !backends.isEmpty();
  }

  /** Returns the next backend that has not refused, with the connection counted; null if none. */
  @Nullable Backend admit(Collection<Backend> refused) {
    Object[] candidates = backends.toArray();
    long first = Integer.toUnsignedLong(turn.getAndIncrement());
    for (int i = 0; i < candidates.length; i++) {
      Backend backend = (Backend) candidates[(int) ((first + i) % candidates.length)];
      if (!refused.contains(backend) && backend.admit()) {
        return backend;
      }
    }
    return null;
  }
}
