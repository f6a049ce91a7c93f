package dev.safeexec.internal.ipc.link;

import static dev.safeexec.internal.base.Times.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.MessageException;
import dev.safeexec.fork.Quick;
import dev.safeexec.fork.SharedMemory;
import dev.safeexec.internal.ipc.codec.DescriptorExchange;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.internal.ipc.memory.DescriptorSocket;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a fork does to its own end of the channel fails only that fork, or only one message. */
@LeakChecked
@Tag("one-engine")
class HostileForkTest {
  @Test
  void scriptsOfFramesAndStrayWritesReachEveryFaultAndHarmNothing() throws Exception {
    Set<String> outcomes = new TreeSet<>();
    Random random = new Random(11);
    for (int i = 0; i < 300; i++) {
      byte[] script = new byte[8 * random.nextInt(60)];
      random.nextBytes(script);
      for (int step = 0; i % 4 == 0 && step < script.length; step += 8) {
        script[step] = (byte) (random.nextInt(20) == 0 ? 9 : 0); // Chiefly well-formed frames.
      }
      outcomes.add(LinkFuzzer.play(script));
    }
    assertThat(outcomes)
        .contains(
            "frames",
            "its position in the channel is corrupt",
            "a frame's header is corrupt",
            "a frame claims N bytes, and the limit is N",
            "a frame's parts do not add up to its length",
            "it sent more than its queue holds");
  }

  @Test
  void scribblingForksAndWorkersOnlyEverFailThemselves() {
    assertThat(LongStream.range(0, 3).mapToObj(RingMutation::round))
        .anyMatch(outcome -> outcome.endsWith("for a fault"));
  }

  /** Says that it has finished, closes its socket, and lives on. */
  static final class Deserter implements ForkMain<String, String> {
    @Override
    public void run(Channel<String, String> parent) throws Exception {
      Link link = RingMutation.linkOf(parent);
      link.raise(Flag.FINISHED);
      Object control = RingMutation.field(Link.class, "control", link);
      // The lock holds up its own link thread, which would halt it when the parent closes too.
      synchronized (link) {
        ((SocketChannel) RingMutation.field(WakeupSocket.class, "socket", control))
            .shutdownOutput();
        new CountDownLatch(1).await();
      }
    }
  }

  @Test
  void forkThatClosesItsSocketAndLivesOnIsKilled() {
    try (var fork = Fork.of(Deserter.class).jvmOptions(Quick.OPTIONS).start()) {
      assertThatThrownBy(fork::receive)
          .isInstanceOf(ForkExitException.class)
          .hasMessageContaining("closed its socket and kept running");
    }
  }

  /** Tries to shorten what it shares, and then offers descriptors that are no safe memory. */
  static final class Forger implements ForkMain<SharedMemory, SharedMemory> {
    @Override
    public void run(Channel<SharedMemory, SharedMemory> parent) throws Exception {
      SharedMemory given = parent.receive();
      for (int descriptor = 3; descriptor < 200; descriptor++) {
        Syscall.FTRUNCATE.call(descriptor, 0);
      }
      Path launch = Path.of(System.getProperty("sun.java.command").split(" ", -1)[1]);
      if (!launch.toString().contains("safe-exec-fork-") || Files.exists(launch)) {
        throw new IllegalStateException("The channel's file may still be opened in " + launch);
      }

      Endpoint endpoint = (Endpoint) RingMutation.field(TypedChannel.class, "endpoint", parent);
      var socket =
          (DescriptorSocket)
              RingMutation.field(
                  DescriptorExchange.class,
                  "socket",
                  RingMutation.field(Endpoint.class, "memory", endpoint));
      int[] forgeries = {memfd(false), memfd(true), 1, -1};
      for (int i = 0; i < forgeries.length; i++) {
        long number = 1000L + i;
        if (forgeries[i] >= 0) {
          socket.send(number << 16, forgeries[i]);
        }
        byte[] message = ByteBuffer.allocate(10).putLong(number).put((byte) 1).array();
        endpoint.link().send(0, message, message.length, NEVER);
      }
      parent.send(given);
    }

    /** A gigabyte with no pages. */
    private static int memfd(boolean sealed) {
      try (Scratch name = Scratch.take(1)) {
        long descriptor = Syscall.MEMFD_CREATE.call(name.string(new byte[0]), 2);
        Syscall.FTRUNCATE.call(descriptor, 1L << 30);
        Syscall.FCNTL.call(descriptor, 1033, sealed ? 2 : 0);
        return (int) descriptor;
      }
    }
  }

  @Test
  void sandboxedForkCanNeitherShortenMemoryNorOfferAnyThatIsUnsafe() {
    Needs.that(Sandbox.support().isAvailable(), "a sandbox");
    try (SharedMemory memory = SharedMemory.allocate(1 << 20);
        var fork =
            Fork.of(Forger.class).jvmOptions(Quick.OPTIONS).sandbox(Sandbox.create()).start()) {
      fork.send(memory);
      for (String reason : List.of("not sealed", "never reserved", "not sealed", "never arrived")) {
        assertThatThrownBy(fork::receive)
            .isInstanceOf(MessageException.class)
            .hasMessageContaining(reason);
      }
      try (SharedMemory back = fork.receive()) {
        assertThat(back.addLong((1 << 20) - 8, 1)).isZero();
        assertThat(memory.getLong((1 << 20) - 8)).isEqualTo(1);
      }
    }
  }
}
