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
  /** The exit code of {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int OUT_OF_MEMORY = 3;

  @Override
  public void run(Endpoint primary, List<UserClass> programs) throws Throwable {
    WorkerSettings settings = WorkerSettings.fromArgs(primary.entryArgs());
    WorkerAcceptor acceptor = new WorkerAcceptor(primary.link(), settings.inherits());
    WorkerDrain drain = new WorkerDrain(primary.link(), acceptor, settings);
    UserClass program = programs.get(0);
    Channel<Object, Object> channel =
        new JvmChannel<>(primary, program.input(), program.output(), "The primary");
    @SuppressWarnings("unchecked") // The formats were derived from this class's declaration.
    ClusterMain<Object, Object> main = (ClusterMain<Object, Object>) program.create();
    drain.start();
    exitIfAThreadRunsOut();
    try {
      main.run(new ThisWorker(settings, acceptor, drain, channel));
    } catch (ClosedChannelException e) {
      // That is how a drain ends a plain loop around accept.
      if (!drain.begun()) {
        throw e;
      }
      drain.await();
    }
  }

  /**
   * The JVM's own option ends it when the heap runs out, but not when direct memory or threads do.
   * A worker whose serving thread died of that would stay ready, and serve nobody.
   */
  private static void exitIfAThreadRunsOut() {
    Thread.UncaughtExceptionHandler former = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
      try {
        if (former != null) {
          former.uncaughtException(thread, thrown);
        } else {
          System.err.print("Exception in thread \"" + thread.getName() + "\" ");
          thrown.printStackTrace();
        }
      } finally {
        if (thrown instanceof OutOfMemoryError) {
          Runtime.getRuntime().halt(OUT_OF_MEMORY);
        }
      }
    });
  }

  private record ThisWorker(
      WorkerSettings settings,
      WorkerAcceptor acceptor,
      WorkerDrain drain,
      Channel<Object, Object> channel)
      implements Worker<Object, Object> {
    @Override
    public int number() {
      return settings.number();
    }

    @Override
    public ServerSocketChannel listener() throws IOException {
      return acceptor.listener();
    }

    @Override
    public void ready() {
      acceptor.ready();
    }

    @Override
    public void ready(InetSocketAddress server) {
      acceptor.ready(server);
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
      if (!settings.hasHandler()) {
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
