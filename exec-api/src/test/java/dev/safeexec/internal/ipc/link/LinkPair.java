package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.io.IOException;

/**
 * Both ends of a link in one JVM, with a third view of the memory for writing what neither would.
 */
record LinkPair(Link parent, Link fork, LinkMemory thirdView) implements AutoCloseable {
  static LinkPair connect(Route route, QueueLimits limits)
      throws IOException, InterruptedException {
    try (var rendezvous = Rendezvous.open(route, limits, false)) {
      LinkMemory view = LinkMemory.open(rendezvous.directory().memory());
      Link fork = rendezvous.invitation().connect(rendezvous.directory()).link();
      return new LinkPair(rendezvous.accept(Times.NEVER).link(), fork, view);
    }
  }

  @Override
  public void close() {
    fork.close();
    parent.close();
  }
}
