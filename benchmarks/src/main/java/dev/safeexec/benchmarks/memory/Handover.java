package dev.safeexec.benchmarks.memory;

import static dev.safeexec.benchmarks.memory.MemoryTable.median;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.SharedMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Data that a parent already has, given to a warm fork that keeps all of it and then reads it. */
@SuppressWarnings("ArrayRecordComponent")
final class Handover implements ForkMain<Handover.Part, Long> {
  private static final int PIECE_BYTES = 64 << 10;
  private static final int ROUNDS = 3;

  record Part(byte @Nullable [] bytes, @Nullable SharedMemory memory, boolean last) {}

  @Override
  public void run(Channel<Part, Long> parent) {
    List<Part> kept = new ArrayList<>();
    for (Part part : (Iterable<Part>) parent.messages()::iterator) {
      kept.add(part);
      if (part.last()) {
        parent.send(0L);
        parent.send(checksum(kept));
        kept.stream().map(Part::memory).filter(Objects::nonNull).forEach(SharedMemory::close);
        kept.clear();
        parent.send(0L);
      }
    }
  }

  private static long checksum(List<Part> parts) {
    CRC32C checksum = new CRC32C();
    byte[] piece = new byte[PIECE_BYTES];
    for (Part part : parts) {
      SharedMemory memory = part.memory();
      for (long at = 0; memory != null && at < memory.size(); at += PIECE_BYTES) {
        memory.get(at, piece);
        checksum.update(piece);
      }
      if (memory == null) {
        checksum.update(part.bytes());
      }
    }
    return checksum.getValue();
  }

  static void print() {
    MemoryTable.heading("Handing data to a fork, ms", "Transfer", "Copy as messages");
    try (Fork<Part, Long> fork = Fork.of(Handover.class).heap(3L << 30).start()) {
      for (int megabytes : new int[] {1024, 16, 1}) {
        int rounds = megabytes == 1024 ? ROUNDS : 7 * ROUNDS;
        double[] transfer = measure(fork, megabytes, true, rounds);
        double[] copy = measure(fork, megabytes, false, rounds);
        MemoryTable.row(megabytes + " MB, until the fork has it", transfer[0], copy[0]);
        MemoryTable.row(megabytes + " MB, until it has read every byte", transfer[1], copy[1]);
      }
    }
  }

  private static double[] measure(
      Fork<Part, Long> fork, int megabytes, boolean shared, int rounds) {
    double[] handed = new double[rounds];
    double[] read = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      List<Part> parts = make((long) megabytes << 20, shared);
      long expected = checksum(parts);
      long start = System.nanoTime();
      parts.forEach(fork::send);
      fork.receive();
      handed[round] = (System.nanoTime() - start) / 1e6;
      if (fork.receive() != expected) {
        throw new IllegalStateException("The data changed on the way.");
      }
      read[round] = (System.nanoTime() - start) / 1e6;
      fork.receive();
    }
    return new double[] {median(handed), median(read)};
  }

  private static List<Part> make(long bytes, boolean shared) {
    List<Part> parts = new ArrayList<>();
    SharedMemory memory = shared ? SharedMemory.allocate(bytes) : null;
    for (long at = 0; at < bytes; at += PIECE_BYTES) {
      byte[] piece = new byte[PIECE_BYTES];
      Arrays.fill(piece, (byte) (at / PIECE_BYTES + 1));
      if (memory != null) {
        memory.put(at, piece);
      } else {
        parts.add(new Part(piece, null, at + PIECE_BYTES == bytes));
      }
    }
    return memory == null ? parts : List.of(new Part(null, memory.transfer(), true));
  }
}
