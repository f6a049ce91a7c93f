package dev.safeexec.benchmarks.memory;

import static dev.safeexec.benchmarks.memory.MemoryTable.nanos;
import static dev.safeexec.benchmarks.memory.MemoryTable.row;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.SharedMemory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Single operations, beside the same on memory that one JVM has to itself. */
final class Access implements ForkMain<SharedMemory, Void> {
  private static final int BLOCK_BYTES = 256 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Hands the turn back until it is set to a negative number. */
  @Override
  public void run(Channel<SharedMemory, Void> parent) throws InterruptedException {
    SharedMemory memory = parent.receive();
    while (memory.await(0, 0, PATIENCE) && memory.getInt(0) > 0) {
      memory.putInt(0, 0);
      memory.wake(0);
    }
  }

  static void print() throws Exception {
    MemoryTable.heading("One operation, ns", "SharedMemory", "Inside one JVM");
    try (SharedMemory memory = SharedMemory.allocate(BLOCK_BYTES)) {
      ByteBuffer direct = ByteBuffer.allocateDirect(BLOCK_BYTES);
      for (int size : new int[] {256, 64 << 10, 16 << 20}) {
        byte[] bytes = new byte[size];
        int places = BLOCK_BYTES / size;
        row(
            "Put and get " + size + " bytes; a direct ByteBuffer",
            nanos(times -> {
              for (int i = 0; i < times; i++) {
                memory.put((long) (i % places) * size, bytes);
                memory.get((long) (i % places) * size, bytes);
              }
            }),
            nanos(times -> {
              for (int i = 0; i < times; i++) {
                direct.put(i % places * size, bytes).get(i % places * size, bytes);
              }
            }));
      }
      counting(memory);
      turns(memory);
    }
    row(
        "Allocate and close 16 MB; allocateDirect",
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            SharedMemory.allocate(16 << 20).close();
          }
        }),
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            ByteBuffer.allocateDirect(16 << 20).put((byte) 1);
          }
        }));
  }

  private static void counting(SharedMemory memory) throws Exception {
    AtomicLong counter = new AtomicLong();
    row(
        "addLong; AtomicLong",
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            memory.addLong(8, 1);
          }
        }),
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            counter.getAndAdd(1);
          }
        }));
  }

  private static void turns(SharedMemory memory) throws Exception {
    SynchronousQueue<Integer> there = new SynchronousQueue<>();
    SynchronousQueue<Integer> back = new SynchronousQueue<>();
    Thread echo =
        new Thread(() -> {
          try {
            while (true) {
              back.put(there.take());
            }
          } catch (InterruptedException expected) {
            // The measurement is over.
          }
        });
    echo.start();
    double betweenThreads =
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            there.put(1);
            back.take();
          }
        });
    echo.interrupt();
    try (Fork<SharedMemory, Void> fork = Fork.of(Access.class).start()) {
      fork.send(memory);
      row(
          "wake and await, there and back; a SynchronousQueue",
          nanos(times -> {
            for (int i = 0; i < times; i++) {
              memory.putInt(0, 1);
              memory.wake(0);
              memory.await(0, 1, PATIENCE);
            }
          }),
          betweenThreads);
      memory.putInt(0, -1);
    }
  }
}
