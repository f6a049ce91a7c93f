package dev.safeexec.cluster;

import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.JvmChannel;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.supervise.Member;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The primary's dealings with one JVM: its messages and its status. Thread-safe. */
final class Attendant<I extends @Nullable Object, O extends @Nullable Object> implements Sender<I> {
  private final Member member;
  private final UserClass program;
  private final JvmChannel<O, I> channel;

  Attendant(Member member, UserClass program) {
    this.member = member;
    this.program = program;
    this.channel =
        new JvmChannel<>(
            member.jvm().endpoint(), program.output(), program.input(), member.jvm().name());
  }

  @Override
  public int number() {
    return member.number();
  }

  @Override
  public long pid() {
    return member.jvm().child().pid();
  }

  @Override
  public void reply(I message) {
    channel.send(message);
  }

  /** Returns false if the JVM takes no more messages. */
  boolean offer(I message) {
    try {
      reply(message);
      return true;
    } catch (ChannelClosedException e) {
      return false;
    }
  }

  /** Starts passing the JVM's messages on, and completes after the last. */
  CompletableFuture<Void> listen(BiConsumer<? super Sender<I>, ? super O> handler) {
    return CompletableFuture.runAsync(
        () -> readAll(handler), task -> Threads.create("messages-" + pid(), task).start());
  }

  private void readAll(BiConsumer<? super Sender<I>, ? super O> handler) {
    Endpoint endpoint = member.jvm().endpoint();
    for (Frame frame = next(); frame != Frame.END; frame = next()) {
      Frame message = frame;
      if (message != null) {
        Callbacks.run(() -> handler.accept(this, endpoint.read(program.<O>output(), message)));
      }
    }
  }

  private @Nullable Frame next() {
    try {
      return member.jvm().link().receive(Times.NEVER);
    } catch (InterruptedException leftByAHandler) {
      return null;
    }
  }

  WorkerStatus status() {
    WorkerStatus.State state =
        member.leaving()
            ? WorkerStatus.State.DRAINING
            : member.serving() ? WorkerStatus.State.READY : WorkerStatus.State.STARTING;
    return new WorkerStatus(
        number(), pid(), state, member.uptime(), member.restarts(), residentBytes());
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
