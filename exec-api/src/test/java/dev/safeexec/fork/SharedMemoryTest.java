package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Resources;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shared memory inside one JVM. */
@LeakChecked
class SharedMemoryTest {
  private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

  @Test
  void numbersStartAtZeroAndChangeAsAsked() {
    try (SharedMemory memory = SharedMemory.allocate(17)) {
      assertThat(memory.addLong(8, Long.MIN_VALUE)).isZero();
      assertThat(memory.compareAndSetLong(8, 0, 1)).isFalse();
      assertThat(memory.compareAndSetLong(8, Long.MIN_VALUE, 1)).isTrue();
      assertThat(memory.exchangeLong(8, -2)).isEqualTo(1);
      memory.putInt(4, 5);
      assertThat(memory.addInt(4, 1)).isEqualTo(5);
      assertThat(memory.compareAndSetInt(4, 5, 0)).isFalse();
      assertThat(memory.exchangeInt(4, 7)).isEqualTo(6);
      memory.putByte(16, (byte) 9);

      assertThat(List.of(memory.getInt(0), memory.getInt(4), memory.getLong(8), memory.getByte(16)))
          .isEqualTo(List.of(0, 7, -2L, (byte) 9));
    }
  }

  @Test
  void arraysAndBuffersComeBackAsTheyWentIn() {
    try (SharedMemory memory = SharedMemory.allocate(64)) {
      ByteBuffer source = ByteBuffer.wrap(new byte[] {1, 2, 3, 4}).position(2);
      memory.put(1, new byte[] {0, 1, 2, 0}, 1, 2);
      memory.put(3, source);
      memory.put(8, new double[] {0.5, -0.0});
      memory.put(24, new float[] {1.5f});
      memory.put(28, new int[] {-1, 7});
      ByteBuffer bytes = ByteBuffer.allocateDirect(6);
      double[] doubles = new double[2];
      float[] floats = new float[1];
      int[] ints = new int[2];

      memory.get(0, bytes);
      memory.get(8, doubles);
      memory.get(24, floats);
      memory.get(28, ints);

      assertThat(source.hasRemaining()).isFalse();
      assertThat(bytes.flip()).isEqualTo(ByteBuffer.wrap(new byte[] {0, 1, 2, 3, 4, 0}));
      assertThat(doubles).containsExactly(0.5, -0.0);
      assertThat(floats).containsExactly(1.5f);
      assertThat(ints).containsExactly(-1, memory.getInt(32)).endsWith(7);
    }
  }

  @Test
  @Tag("one-engine")
  void copiesCrossTheTwoGibibyteMark() {
    long mark = 1L << 31;
    byte[] bytes = new byte[1001];
    new Random(1).nextBytes(bytes);
    long[] longs = LongStream.range(0, 9).toArray();
    try (SharedMemory memory = SharedMemory.allocate(mark + 4096)) {
      byte[] bytesBack = new byte[bytes.length];
      long[] longsBack = new long[longs.length];
      memory.put(mark - 333, bytes);
      memory.get(mark - 333, bytesBack);
      assertThat(memory.getByte(mark)).isEqualTo(bytes[333]);
      memory.put(mark - 32, longs);
      memory.get(mark - 32, longsBack);

      assertThat(bytesBack).isEqualTo(bytes);
      assertThat(longsBack).isEqualTo(longs);
      assertThat(memory.getLong(mark + 8)).isEqualTo(5);
      assertThat(memory.getLong(8)).isZero();
    }
  }

  @Test
  void badOffsetIsRefusedAndWritesNothing() {
    try (SharedMemory memory = SharedMemory.allocate(12);
        SharedMemory empty = SharedMemory.allocate(0)) {
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.getLong(8));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.getInt(-4));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.getInt(1L << 32));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.put(8, new int[] {1, 1}));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> empty.getByte(0));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> memory.addLong(1, 1))
          .withMessageContaining("multiple of 8");
      assertThatIllegalArgumentException().isThrownBy(() -> SharedMemory.allocate(-1));
      assertThat(memory.getInt(8)).isZero();
    }
  }

  @Test
  void closingUnderOtherThreadsMakesThemThrowAndFreesTheMemory() throws Exception {
    byte[] block = new byte[1 << 20];
    for (int round = 0; round < 30; round++) {
      SharedMemory memory = SharedMemory.allocate(block.length);
      CountDownLatch busy = new CountDownLatch(2);
      Callable<Void> copyForEver =
          () -> {
            for (memory.put(0, block), busy.countDown(); ; ) {
              memory.put(0, block);
            }
          };
      List<Background<Void>> users =
          List.of(Background.of(copyForEver), Background.of(copyForEver));
      busy.await();

      memory.close();

      for (Background<Void> user : users) {
        assertThatThrownBy(user.result::get).hasCauseInstanceOf(IllegalStateException.class);
      }
      assertThatIllegalStateException().isThrownBy(() -> memory.getLong(0));
      assertThat(SharingTest.mapped(ProcessHandle.current().pid())).isZero();
    }
  }

  @Test
  void waitEndsOnAChangeATimeoutAnInterruptOrAClose() throws Exception {
    SharedMemory memory = SharedMemory.allocate(8);
    Background<Boolean> woken = Background.of(() -> memory.await(0, 0, FOREVER));
    Background<Boolean> interrupted = Background.of(() -> memory.await(4, 0, FOREVER));
    Background<Boolean> closed = Background.of(() -> memory.await(4, 0, FOREVER));

    assertThat(memory.await(0, 0, Duration.ofMillis(30))).isFalse();
    assertThat(woken.result).isNotDone();
    memory.putInt(0, 1);
    memory.wake(0);
    assertThat(woken.result.get()).isTrue();
    interrupted.thread.interrupt();
    assertThatThrownBy(interrupted.result::get).hasCauseInstanceOf(InterruptedException.class);
    memory.close();
    assertThatThrownBy(closed.result::get).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void interruptedThreadCanAllocateAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    try (SharedMemory memory = SharedMemory.allocate(8)) {
      assertThat(memory.getLong(0)).isZero();
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void requestBeyondTheMachineFailsAtOnceAndNamesTheRemedy() {
    assertThatThrownBy(() -> SharedMemory.allocate(Long.MAX_VALUE))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("/dev/shm: only", "bytes are free", "--shm-size");
  }

  /** Fills a /dev/shm of 4 MB, and then asks for more, with and without another place to go. */
  static final class Cramped {
    public static void main(String[] args) {
      byte[] everyPage = new byte[3 << 20];
      try (SharedMemory first = SharedMemory.allocate(everyPage.length);
          SharedMemory elsewhere = SharedMemory.allocate(everyPage.length)) {
        System.setProperty("safeexec.shm.dir", "/dev/shm");
        try (SharedMemory refused = SharedMemory.allocate(everyPage.length)) {
          System.out.println(refused);
        } catch (UncheckedIOException e) {
          System.out.println(e.getMessage());
        }
        first.put(0, everyPage);
        elsewhere.put(0, everyPage);
      }
    }
  }

  @Test
  void smallDevShmIsPassedOverOrFailsTheAllocationAndNeverAnAccess() throws Exception {
    String[] withSmallDevShm = {
      Needs.program("unshare").toString(),
      "--map-root-user",
      "--mount",
      "sh",
      "-c",
      "mount -t tmpfs -o size=4m tmpfs /dev/shm && exec \"$@\"",
      "sh"
    };
    Needs.that(
        Command.of(List.of(withSmallDevShm)).args("true").anyExitCode().run().exitCode() == 0,
        "user and mount namespaces");

    assertThat(Jvm.of(Cramped.class).under(withSmallDevShm).run())
        .singleElement(STRING)
        .startsWith("Cannot reserve 3145728 bytes of shared memory (/dev/shm: only 1048576 bytes");
  }

  /** Allocates blocks and never closes them, then says how many it still holds. */
  static final class Forgetful {
    public static void main(String[] args) {
      for (int i = 0; i < 400; i++) {
        SharedMemory.allocate(4096).putInt(0, i);
      }
      Await.until(
          "forgotten blocks to be freed",
          () -> Resources.descriptors().stream().filter(f -> f.contains(args[0])).count() < 200);
    }
  }

  @Test
  void forgottenHandlesAreFreedThoughTheHeapNeverFills(@TempDir Path directory) throws Exception {
    Jvm jvm = Jvm.of(Forgetful.class).options("-Dsafeexec.shm.dir=" + directory);

    assertThat(jvm.options("-Xmx64m", "-Xmn56m", "-Xms64m").run(directory.toString())).isEmpty();
  }

  private record Background<T>(Thread thread, FutureTask<T> result) {
    static <T> Background<T> of(Callable<T> work) {
      FutureTask<T> result = new FutureTask<>(work);
      Thread thread = new Thread(result);
      thread.start();
      return new Background<>(thread, result);
    }
  }
}
