package dev.safeexec.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.cluster.Cluster;
import dev.safeexec.cluster.ClusterMain;
import dev.safeexec.cluster.Worker;
import dev.safeexec.command.Command;
import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.SharedMemory;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("many-jvms")
class ForksContractTest extends Scene {
  private static final List<String> QUICK =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-PrintWarnings");

  static final class Echo implements ForkMain<String, String> {
    @Override
    public void run(Channel<String, String> parent) {
      parent.args().forEach(parent::send);
      parent.messages().forEach(parent::send);
    }
  }

  static final class Doubler implements Task<SharedMemory, Long> {
    @Override
    public Long run(SharedMemory shared) {
      try (shared) {
        if (shared.getLong(0) < 0) {
          Runtime.getRuntime().halt(3);
        }
        shared.putLong(0, 2 * shared.getLong(0));
        return ProcessHandle.current().pid();
      }
    }
  }

  /** Answers each connection with its pid. */
  static final class PidServer implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      ServerSocketChannel listener = worker.listener();
      worker.ready();
      try {
        while (true) {
          try (SocketChannel client = listener.accept()) {
            client.write(UTF_8.encode(Long.toString(ProcessHandle.current().pid())));
          }
        }
      } catch (ClosedChannelException draining) {
        worker.awaitDrain();
      }
    }
  }

  /** Uses a fork and shared memory, in a JVM with a temporary directory of its own. */
  static final class Tidy {
    public static void main(String[] args) {
      try (WorkerPool<SharedMemory, Long> pool = doublers();
          SharedMemory shared = SharedMemory.allocate(1 << 20)) {
        pool.call(shared);
      }
    }
  }

  private static WorkerPool<SharedMemory, Long> doublers() {
    return WorkerPool.of(Doubler.class).workers(1).jvmOptions(QUICK).startTimeout(PATIENCE).start();
  }

  @Test
  void aForkGetsItsArgumentsAndMessagesExactly() {
    String[] arguments = {"日本", "*", "\uFF02 a", ""};
    String large = "é".repeat(2_000_000);
    try (Fork<String, String> fork =
        Fork.of(Echo.class)
            .args(arguments)
            .jvmOptions(QUICK)
            .startTimeout(PATIENCE)
            .closeTimeout(PATIENCE)
            .start()) {
      for (String argument : arguments) {
        assertThat(fork.receive(PATIENCE)).isEqualTo(argument);
      }
      fork.send(large);
      assertThat(fork.receive(PATIENCE).equals(large)).isTrue();
    }
  }

  /** A java for musl starts itself anew, with its options as arguments, if it misses a variable. */
  @Test
  void aForkWithACleanEnvironmentTakesOptionsThatNoCommandLineHolds() {
    try (Fork<String, String> fork =
        Fork.of(Echo.class)
            .jvmOptions(QUICK)
            .jvmOptions("-Dlong=" + "x".repeat(300_000))
            .command(Command::cleanEnv)
            .startTimeout(PATIENCE)
            .closeTimeout(PATIENCE)
            .start()) {
      fork.send("started");
      assertThat(fork.receive(PATIENCE)).isEqualTo("started");
    }
  }

  @Test
  void aPoolSharesMemoryAndOutlivesACrash() {
    try (WorkerPool<SharedMemory, Long> pool = doublers();
        SharedMemory shared = SharedMemory.allocate(Long.BYTES)) {
      shared.putLong(0, 21);
      long first = pool.call(shared);
      assertThat(shared.getLong(0)).isEqualTo(42);
      shared.putLong(0, -1);
      assertThatThrownBy(() -> pool.call(shared)).hasMessageContaining("exit code 3");
      shared.putLong(0, 1);
      assertThat(pool.call(shared)).isNotEqualTo(first);
    }
  }

  @Test
  void forksAndSharedMemoryLeaveNoFile() throws IOException {
    Path temporary = Files.createDirectory(file("t"));
    jvm(Tidy.class, "-Djava.io.tmpdir=" + temporary).run();
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aClusterServesItsPortAcrossAReload() throws IOException {
    try (Cluster cluster =
        Cluster.of(PidServer.class)
            .workers(1)
            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .jvmOptions(QUICK)
            .startTimeout(PATIENCE)
            .start()) {
      long before = pidBehind(cluster);
      cluster.reload();
      assertThat(pidBehind(cluster)).isNotEqualTo(before);
    }
  }

  private static long pidBehind(Cluster cluster) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(cluster.address());
      return Long.parseLong(new String(socket.getInputStream().readAllBytes(), UTF_8));
    }
  }
}
