package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shared memory between JVMs. */
@LeakChecked
class SharingTest {
  private static final int ADDS = 1_000_000;
  private static final int TURNS = 200;
  private static final int COUNTER = 0;
  private static final int TURN = 8;

  @TempDir Path directory;

  /** Adds to the counter, then takes every other turn. */
  static final class Partner implements ForkMain<SharedMemory, Void> {
    @Override
    public void run(Channel<SharedMemory, Void> parent) throws InterruptedException {
      play(parent.receive(), 1);
    }

    static void play(SharedMemory memory, int firstTurn) throws InterruptedException {
      for (int turn = firstTurn; turn < TURNS; turn += 2) {
        if (!memory.await(TURN, turn - 1, Await.PATIENCE)) {
          throw new IllegalStateException("Turn " + turn + " never came");
        }
        memory.putInt(TURN, turn + 1);
        memory.wake(TURN);
      }
      for (int i = 0; i < ADDS; i++) {
        memory.addLong(COUNTER, 1);
      }
    }
  }

  @Test
  void twoJvmsTakeTurnsAndCountExactly() throws InterruptedException {
    try (SharedMemory memory = SharedMemory.allocate(12)) {
      try (Fork<SharedMemory, Void> partner = Fork.of(Partner.class).start()) {
        partner.send(memory);
        Partner.play(memory, 0);
        partner.child().waitFor();
      }

      assertThat(memory.getLong(COUNTER)).isEqualTo(2 * ADDS);
      assertThat(memory.getInt(TURN)).isEqualTo(TURNS);
    }
  }

  record Batch(List<SharedMemory> blocks, String note) {
    Batch {
      if (note.equals("from " + ProcessHandle.current().parent().orElseThrow().pid())) {
        throw new IllegalArgumentException("refused on arrival");
      }
    }
  }

  /** Hands each batch back, with one block of its own, and exits after the first. */
  static final class Returner implements ForkMain<Batch, Batch> {
    @Override
    public void run(Channel<Batch, Batch> parent) {
      List<SharedMemory> blocks = receive(parent).blocks();
      SharedMemory own = SharedMemory.allocate(8);
      own.putLong(0, blocks.get(0).addLong(0, 1));
      String note = "same handle: " + (blocks.get(0) == blocks.get(1));
      parent.send(new Batch(List.of(blocks.get(0).transfer(), own.transfer()), note));
    }

    private static Batch receive(Channel<Batch, Batch> parent) {
      try {
        return parent.receive();
      } catch (MessageException refused) {
        parent.send(new Batch(List.of(), "still mapped: " + mapped(ProcessHandle.current().pid())));
        return parent.receive();
      }
    }
  }

  @Test
  void transferEndsTheSendersHandleAndOutlivesTheSender() {
    SharedMemory memory = SharedMemory.allocate(8);
    memory.putLong(0, 41);
    try (Fork<Batch, Batch> fork = Fork.of(Returner.class).maxMessageSize(100).start()) {
      fork.send(new Batch(List.of(memory), "from " + ProcessHandle.current().pid()));
      assertThat(fork.receive().note()).isEqualTo("still mapped: 0");
      assertThatThrownBy(() -> fork.send(new Batch(List.of(memory.transfer()), "x".repeat(100))))
          .isInstanceOf(MessageException.class);
      assertThat(memory.getLong(0)).isEqualTo(41);

      fork.send(new Batch(List.of(memory.transfer(), memory), ""));

      assertThatIllegalStateException()
          .isThrownBy(() -> memory.getLong(0))
          .withMessageContaining("transferred");
      assertThatThrownBy(() -> fork.send(new Batch(List.of(memory), "")))
          .hasMessageContaining("transferred");
      fork.child().waitFor();
      Batch reply = fork.receive();
      assertThat(reply.note()).isEqualTo("same handle: true");
      assertThat(reply.blocks()).extracting(block -> block.getLong(0)).containsExactly(42L, 41L);
      reply.blocks().forEach(SharedMemory::close);
    }
  }

  @Test
  @Tag("one-engine")
  void memoryThatIsNeverReceivedIsFreedWithTheFork() {
    try (SharedMemory memory = SharedMemory.allocate(8);
        Fork<Batch, Batch> fork = Fork.of(Returner.class).start()) {
      fork.send(new Batch(List.of(memory, memory), ""));
      fork.child().waitFor();
      assertThat(mapped(ProcessHandle.current().pid())).isEqualTo(2);
    }
    assertThat(mapped(ProcessHandle.current().pid())).isZero();
  }

  /** Never closes its input. */
  static final class Increment implements Task<SharedMemory, Long> {
    @Override
    public Long run(SharedMemory memory) {
      memory.addLong(0, 1);
      return mapped(ProcessHandle.current().pid());
    }
  }

  @Test
  @Tag("one-engine")
  void queuedTasksKeepTheMemoryAndAWorkerMapsItOnce() {
    try (WorkerPool<SharedMemory, Long> pool = WorkerPool.of(Increment.class).workers(1).start()) {
      List<CompletableFuture<Long>> mappings;
      try (SharedMemory memory = SharedMemory.allocate(8)) {
        mappings = IntStream.range(0, 100).mapToObj(i -> pool.submit(memory)).toList();
      }

      assertThat(mappings).extracting(CompletableFuture::join).containsOnly(1L);
    }
  }

  /** Shares a block with a fork, says what came back, and holds on until its stdin ends. */
  static final class Holder {
    public static void main(String[] args) throws IOException {
      try (SharedMemory memory = SharedMemory.allocate(1 << 20);
          Fork<Batch, Batch> fork = Fork.of(Returner.class).jvmOptions(args).start()) {
        fork.send(new Batch(List.of(memory, memory), ""));
        fork.child().waitFor();
        System.out.println(fork.receive().blocks().get(0).getLong(0));
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void noFileIsListedAndNoneIsLeftBySigkill() throws Exception {
    String place = "-Dsafeexec.shm.dir=" + directory;
    try (Jvm.Running holder = Jvm.of(Holder.class).options(place).start(place)) {
      assertThat(holder.readLine()).isEqualTo("1");
      assertThat(Processes.read(holder.process().pid(), "maps")).contains(directory.toString());
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  @Tag("one-engine")
  void systemsWithoutProcShareByNameAndCleanUpAtExit() throws Exception {
    String[] options = {"-Dsafeexec.shm.dir=" + directory, "-Dsafeexec.internal.namedMemory=true"};
    try (Jvm.Running holder = Jvm.of(Holder.class).options(options).start(options)) {
      assertThat(holder.readLine()).isEqualTo("1");
      assertThat(directory).isNotEmptyDirectory();
      holder.finish();
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  @Tag("one-engine")
  void runtimeOfJavaBaseAloneSharesAndCloses() throws Exception {
    assertThat(Jvm.of(Holder.class).options("--limit-modules=java.base").run())
        .containsExactly("1");
  }

  @Test
  @Tag("one-engine")
  void filesOfAKilledJvmGoWhenTheNextOneSharesByName() throws Exception {
    String[] options = {"-Dsafeexec.shm.dir=" + directory, "-Dsafeexec.internal.namedMemory=true"};
    try (Jvm.Running killed = Jvm.of(Holder.class).options(options).start(options)) {
      assertThat(killed.readLine()).isEqualTo("1");
      killed.process().destroyForcibly().waitFor();
    }
    assertThat(directory).isNotEmptyDirectory();
    Jvm.of(Holder.class).options(options).run(options);
    assertThat(directory).isEmptyDirectory();
  }

  /** Counts a process's mappings of shared memory, less those of its channels. */
  static long mapped(long pid) {
    return Processes.read(pid, "maps")
        .lines()
        .filter(line -> line.matches(".* /(dev/shm/|memfd:)(#\\d+|safe-exec-\\w+\\.mem) .*"))
        .count();
  }
}
