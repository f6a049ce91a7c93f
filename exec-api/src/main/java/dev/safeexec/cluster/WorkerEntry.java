package dev.safeexec.cluster;

import dev.safeexec.fork.Channel;
import dev.safeexec.internal.fork.JvmChannel;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.EntryPoint;
import dev.safeexec.internal.ipc.jvm.UserClass;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What the JVM of a cluster's worker does. */
final class WorkerEntry implements EntryPoint {
  @Override
  public void run(Endpoint primary, List<UserClass> programs) throws Throwable {
    WorkerTerms terms = WorkerTerms.fromArgs(primary.entryArgs());
    Doorway doorway = new Doorway(primary.link(), terms.inherits());
    Drain drain = new Drain(primary.link(), doorway, terms);
    UserClass program = programs.get(0);
    Channel<Object, Object> channel =
        new JvmChannel<>(primary, program.input(), program.output(), "The primary");
    @SuppressWarnings("unchecked") // The wires were derived from this class's declaration.
    ClusterMain<Object, Object> main = (ClusterMain<Object, Object>) program.create();
    drain.start();
    try {
      main.run(new Self(terms, doorway, drain, channel));
    } catch (ClosedChannelException e) {
      // That is how a drain ends a plain loop around accept.
      if (!drain.begun()) {
        throw e;
      }
      drain.await();
    }
  }

  private record Self(
      WorkerTerms terms, Doorway doorway, Drain drain, Channel<Object, Object> channel)
      implements Worker<Object, Object> {
    @Override
    public int number() {
      return terms.number();
    }

    @Override
    public ServerSocketChannel listener() throws IOException {
      return doorway.listener();
    }

    @Override
    public void ready() {
      doorway.ready();
    }

    @Override
    public void ready(InetSocketAddress server) {
      doorway.ready(server);
    }

    @Override
    public boolean draining() {
      return drain.begun();
    }

    @Override
    public void onDrain(Runnable action) {
      drain.onBegin(Objects.requireNonNull(action));
    }

    @Override
    public void awaitDrain() throws InterruptedException {
      drain.await();
    }

    @Override
    public void send(Object message) {
      if (!terms.heard()) {
        throw new IllegalStateException(
            "Nothing would receive this message. Set onMessage on the cluster's builder.");
      }
      channel.send(message);
    }

    @Override
    public Object receive() {
      return channel.receive();
    }

    @Override
    public Object receive(Duration timeout) {
      return channel.receive(timeout);
    }

    @Override
    public Stream<Object> messages() {
      return channel.messages();
    }

    @Override
    public List<String> args() {
      return channel.args();
    }
  }
}
