package dev.safeexec.cluster;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.net.Backend;
import dev.safeexec.internal.supervise.MemberOutput;
import dev.safeexec.internal.supervise.jvm.JvmMember;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The primary's end of one worker JVM: its messages, its route, its drain and its status. */
final class WorkerConnection<I extends @Nullable Object, O extends @Nullable Object>
    extends JvmMember {
  private final ClusterSettings<I, O> settings;
  private final SharedListener listener;

  // All used by the slot's thread alone.
  private @Nullable Backend backend;
  private boolean draining;
  private boolean drained;

  WorkerConnection(
      int number,
      int restarts,
      JvmSpec spec,
      MemberOutput output,
      ClusterSettings<I, O> settings,
      SharedListener listener) {
    super(number, restarts, spec, output);
    this.settings = settings;
    this.listener = listener;
  }

  /** Returns what the user's handler sees of it. */
  Sender<I> asSender() {
    return new Sender<>() {
      @Override
      public int number() {
        return WorkerConnection.this.number();
      }

      @Override
      public long pid() {
        return WorkerConnection.this.pid();
      }

      @Override
      public void reply(I message) {
        send(message);
      }
    };
  }

  void send(I message) {
    new TypedChannel<O, I>(
            jvm().endpoint(), settings.main().output(), settings.main().input(), jvm().name())
        .send(message);
  }

  /** Returns false if the JVM takes no more messages. */
  boolean offer(I message) {
    try {
      send(message);
      return true;
    } catch (ChannelClosedException e) {
      return false;
    }
  }

  /** Has the relay pass connections to it, if it asked for that. It is safe to repeat. */
  void route() throws IOException {
    InetSocketAddress target = RelayTarget.read(jvm().link());
    if (target == null || backend != null) {
      return;
    }
    if (target.isUnresolved()) {
      throw new IOException("it gave no IP address");
    }
    backend = listener.route(target);
  }

  /** Sends it no more connections, and returns its backend if it had one. */
  @Nullable Backend unroute() {
    if (backend != null) {
      listener.unroute(backend);
    }
    return backend;
  }

  @Override
  protected void drain(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    Link link = jvm().link();
    Backend relayed = unroute();
    if (nanos <= 0) {
      return;
    }
    draining = true;
    link.raise(Flag.DRAIN);
    if (relayed != null) {
      // Only the primary knows of connections that the worker has not accepted yet.
      var _ = relayed.awaitIdle(Math.min(nanos, Times.nanos(settings.keepAliveGrace())));
    }
    link.raise(Flag.FINISHED);
    drained = link.awaitGone(Times.left(nanos, start));
  }

  /** Returns how a dead worker failed, which includes a drain that had to be cut short. */
  @Nullable ExecException failure() {
    ExecException cause = exit().cause();
    if (cause != null || !draining || drained) {
      return cause;
    }
    return new ForkException(
        jvm().name()
            + " had not finished draining, and was stopped. If it needs longer, raise drainTimeout,"
            + " which is "
            + MessageText.time(Times.nanos(settings.drainTimeout()))
            + ".");
  }

  WorkerStatus status() {
    WorkerStatus.State state =
        leaving()
            ? WorkerStatus.State.DRAINING
            : serving() ? WorkerStatus.State.READY : WorkerStatus.State.STARTING;
    return new WorkerStatus(number(), pid(), state, uptime(), restarts(), residentBytes());
  }

  private OptionalLong residentBytes() {
    try {
      return Files.readAllLines(Path.of("/proc/" + pid(), "status"), StandardCharsets.ISO_8859_1)
          .stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .findFirst();
    } catch (IOException goneOrNotLinux) {
      return OptionalLong.empty();
    }
  }
}
