package dev.safeexec.internal.ipc.link;

import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.internal.base.Times;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class RendezvousTest {
  @Test
  void onTheLoopbackOnlyTheHolderOfTheSecretJoins() throws Exception {
    try (var rendezvous = Rendezvous.open(Route.LOOPBACK, QueueLimits.DEFAULT, false)) {
      Invitation invitation = rendezvous.invitation();
      var address = new InetSocketAddress(invitation.host(), invitation.port());
      assertThat(address.getAddress().isLoopbackAddress()).isTrue();
      try (var silent = SocketChannel.open(address);
          var first = SocketChannel.open(address);
          var second = SocketChannel.open(address)) {
        String guess = "0".repeat(invitation.secret().length());
        first.write(ISO_8859_1.encode(guess + "\0"));
        second.write(ISO_8859_1.encode(guess + "\1"));
        assertThat(rendezvous.accept(Times.MILLISECOND)).isNull();

        Link fork = invitation.connect(rendezvous.directory()).link();
        Link parent = rendezvous.accept(NEVER).link();
        try (var pair = new LinkPair(parent, fork, null)) {
          assertThat(first.read(ByteBuffer.allocate(1))).isEqualTo(-1);
          assertThat(silent.isConnected()).isTrue();
          pair.parent().send(3, new byte[] {7}, 1, NEVER);
          assertThat(fork.receive(NEVER).bytes()).containsExactly(7);
          fork.close();
          assertThat(parent.receive(NEVER)).isSameAs(Frame.END);
        }
      }
    }
  }

  @Test
  void queueIsGivenUpOnOnlyWhenNoThreadCanBeExpectedBack() throws Exception {
    try (var pair = LinkPair.connect(Route.UNIX_SOCKET, QueueLimits.DEFAULT)) {
      Link link = pair.parent();
      assertThat(link.nobodyWillReceive(0)).isTrue();
      var looping = new CountDownLatch(1);
      var done = new CountDownLatch(1);
      var other =
          new Thread(
              new java.util.concurrent.FutureTask<>(() -> {
                link.receive(0);
                looping.await();
                link.setReceivingInLoop(true);
                done.await();
                return null;
              }));
      other.start();
      Await.until(
          "the first wait", () -> link.readByAnother() && link.nobodyWillReceive(5 * SECOND));
      assertThat(link.nobodyWillReceive(4 * SECOND)).isFalse();
      looping.countDown();
      Await.until("the loop", () -> !link.nobodyWillReceive(3600 * SECOND));
      done.countDown();
      other.join();
    }
  }

  /** Fills its heap while frames wait, tries to receive, and then lets go. */
  static final class Starved {
    static Object[] hoard;

    public static void main(String[] args) throws Exception {
      try (var pair = LinkPair.connect(Route.UNIX_SOCKET, QueueLimits.DEFAULT)) {
        pair.parent().start("test", new Link.Listener() {});
        for (int i = 0; i < 4; i++) {
          pair.fork().send(i, new byte[20_000], 20_000, NEVER);
        }
        pair.parent().receive(NEVER);
        int shortages = 0;
        for (int size = 1 << 16; size > 0; size /= 16) {
          try {
            while (true) {
              Object[] more = new Object[size];
              more[0] = hoard;
              hoard = more;
            }
          } catch (OutOfMemoryError full) {
            // Smaller pieces fill the rest.
          }
        }
        try {
          pair.parent().receive(NEVER);
        } catch (OutOfMemoryError expected) {
          shortages++;
        }
        hoard = null;
        pair.fork().close();
        for (Frame frame; (frame = pair.parent().receive(NEVER)) != Frame.END; ) {
          System.out.println(shortages + " " + frame.kind() + " " + frame.bytes().length);
        }
      }
    }
  }

  @Test
  void receiveThatRunsOutOfHeapLosesNoFrame() throws Exception {
    assertThat(Jvm.of(Starved.class).options("-Xmx8m", "-XX:+UseSerialGC").run())
        .containsExactly("1 1 20000", "1 2 20000", "1 3 20000");
  }
}
