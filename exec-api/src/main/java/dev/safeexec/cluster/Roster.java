package dev.safeexec.cluster;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Result;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.net.Backend;
import dev.safeexec.internal.supervise.Listener;
import dev.safeexec.internal.supervise.Member;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the relay, the message handler and the listeners in step with the supervisor's JVMs. */
final class Roster<I extends @Nullable Object, O extends @Nullable Object> implements Listener {
  private final Blueprint<I, O> blueprint;
  private final Gate gate;
  private final Launches launches;
  private final Events events;
  private final Consumer<ExecException> onGaveUp;
  private final Map<Member, Backend> routes = new ConcurrentHashMap<>();

  /** The connections of workers that have left, whose last bytes a slow client may still need. */
  private final Set<CompletableFuture<?>> unsent = ConcurrentHashMap.newKeySet();

  private final Set<CompletableFuture<?>> unread = ConcurrentHashMap.newKeySet();

  Roster(
      Blueprint<I, O> blueprint, Gate gate, Launches launches, Consumer<ExecException> onGaveUp) {
    this.blueprint = blueprint;
    this.gate = gate;
    this.launches = launches;
    this.events = new Events(blueprint.onEvent());
    this.onGaveUp = onGaveUp;
  }

  Attendant<I, O> attend(Member member) {
    return new Attendant<>(member, blueprint.program());
  }

  @Override
  public void started(Member member) {
    gate.launchEnded();
    events.publish(new ClusterEvent.Started(member.number(), pidOf(member)));
    var handler = blueprint.onMessage();
    if (handler != null) {
      track(
          unread,
          attend(member)
              .listen(handler)
              .whenComplete((done, failure) -> member.jvm().endpoint().release()));
    }
  }

  @Override
  public void ready(Member member) {
    InetSocketAddress target = RelayTarget.read(member.jvm().link());
    try {
      if (target != null) {
        routes.put(member, gate.route(target));
      }
    } catch (ClosedChannelException clusterIsClosing) {
      return;
    } catch (IOException e) {
      // Unreachable, it is of no use; its replacement tries again.
      member.jvm().stop();
      throw new UncheckedIOException("Cannot start the relay.", e);
    }
    events.publish(new ClusterEvent.Ready(member.number(), pidOf(member)));
  }

  /** The supervisor raises {@code FINISHED} after this, which tells the worker to stop waiting. */
  @Override
  public void retiring(Member member) {
    CompletableFuture<Void> clientsGone = unroute(member);
    member.jvm().link().raise(Flag.DRAIN);
    Primary.awaitQuietly(clientsGone, Times.nanos(blueprint.keepAliveGrace()));
  }

  @Override
  public void exited(Member member, ForkedJvm.Exit exit) {
    var unused = unroute(member);
    launches.endOutput();
    if (blueprint.onMessage() == null) {
      member.jvm().endpoint().release();
    }
    Result result = exit.result();
    events.publish(
        new ClusterEvent.Exited(
            member.number(),
            pidOf(member),
            result.exitCode(),
            result.signal(),
            member.leaving(),
            Optional.ofNullable(exit.cause())));
  }

  @Override
  public void failedToStart(int number, ExecException failure) {
    gate.launchEnded();
    launches.endOutput();
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.publish(new ClusterEvent.GaveUp(number, failure));
    onGaveUp.accept(failure);
  }

  private CompletableFuture<Void> unroute(Member member) {
    Backend backend = routes.remove(member);
    if (backend == null) {
      return CompletableFuture.completedFuture(null);
    }
    CompletableFuture<Void> clientsGone = gate.unroute(backend);
    track(unsent, clientsGone);
    return clientsGone;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // By identity.
  private static void track(Set<CompletableFuture<?>> pending, CompletableFuture<?> work) {
    pending.add(work);
    var unused = work.whenComplete((done, failure) -> pending.remove(work));
  }

  /** Completes once clients have been sent all that departed workers wrote. */
  CompletableFuture<Void> responsesSent() {
    return CompletableFuture.allOf(unsent.toArray(new CompletableFuture<?>[0]));
  }

  /** Completes once the user has been given every message and event of departed workers. */
  CompletableFuture<Void> callbacksDone() {
    return CompletableFuture.allOf(
        events.told(), CompletableFuture.allOf(unread.toArray(new CompletableFuture<?>[0])));
  }

  private static long pidOf(Member member) {
    return member.jvm().child().pid();
  }
}
