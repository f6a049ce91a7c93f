package dev.safeexec.samples;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.SharedMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.zip.CRC32C;
import picocli.CommandLine;

/** Gives a fork a large block of data in two ways, and compares what they cost. */
@CommandLine.Command(
    name = "transfer",
    description = "Hands 1 GB to a fork by copy and by transfer, and prints the time and memory.",
    showDefaultValues = true)
@SuppressWarnings("ArrayRecordComponent")
final class Transfer implements Callable<Integer> {
  private static final int PIECE_BYTES = 64 << 10;

  @CommandLine.Option(names = "--megabytes", paramLabel = "N", description = "How much to hand.")
  private int megabytes = 1024;

  record Trial(boolean byTransfer, long bytes) {}

  record Cost(long handedNanos, long readNanos, String peakMemory) {}

  sealed interface Message {}

  record Piece(byte[] bytes) implements Message {}

  record Block(SharedMemory memory) implements Message {}

  enum Question implements Message {
    SIZE,
    CHECKSUM
  }

  @Override
  public Integer call() {
    if (megabytes < 1) {
      throw new IllegalArgumentException("--megabytes must be at least 1.");
    }
    Cost copy = measure("copy", new Trial(false, (long) megabytes << 20));
    Cost transfer = measure("transfer", new Trial(true, (long) megabytes << 20));
    System.out.printf(
        Locale.ROOT,
        "Transfer hands %d MB over %.0f times as fast.%n",
        megabytes,
        (double) copy.handedNanos() / transfer.handedNanos());
    return 0;
  }

  /** Each way gets a new pair of JVMs, so that neither is charged for the other's memory. */
  private static Cost measure(String way, Trial trial) {
    try (Fork<Trial, Cost> giver = Fork.of(Giver.class).heap(heapFor(trial)).start()) {
      giver.send(trial);
      Cost cost = giver.receive();
      System.out.printf(
          Locale.ROOT,
          "%-8s  handed over in %6.1f ms, all read after %6.1f ms, peak memory of both JVMs %s%n",
          way,
          cost.handedNanos() / 1e6,
          cost.readNanos() / 1e6,
          cost.peakMemory());
      return cost;
    }
  }

  private static long heapFor(Trial trial) {
    return (128L << 20) + (trial.byTransfer() ? 0 : trial.bytes() * 3 / 2);
  }

  /** Makes the data and hands it to a fork of its own. */
  static final class Giver implements ForkMain<Trial, Cost> {
    @Override
    public void run(Channel<Trial, Cost> parent) {
      Trial trial = parent.receive();
      try (Fork<Message, Long> taker = Fork.of(Taker.class).heap(heapFor(trial)).start();
          PeakMemory peak = new PeakMemory(ProcessHandle.current().pid(), taker.child().pid())) {
        CRC32C checksum = new CRC32C();
        List<Message> messages = makeData(trial, checksum);
        long start = System.nanoTime();
        messages.forEach(taker::send);
        expect(taker, Question.SIZE, trial.bytes());
        long handed = System.nanoTime() - start;
        expect(taker, Question.CHECKSUM, checksum.getValue());
        parent.send(new Cost(handed, System.nanoTime() - start, peak.toString()));
      }
    }

    private static List<Message> makeData(Trial trial, CRC32C checksum) {
      List<Message> messages = new ArrayList<>();
      SharedMemory memory = trial.byTransfer() ? SharedMemory.allocate(trial.bytes()) : null;
      SplittableRandom random = new SplittableRandom();
      byte[] piece = new byte[PIECE_BYTES];
      for (long at = 0; at < trial.bytes(); at += PIECE_BYTES) {
        random.nextBytes(piece);
        checksum.update(piece);
        if (memory == null) {
          messages.add(new Piece(piece.clone()));
        } else {
          memory.put(at, piece);
        }
      }
      return memory == null ? messages : List.of(new Block(memory.transfer()));
    }

    private static void expect(Fork<Message, Long> taker, Question question, long answer) {
      taker.send(question);
      if (taker.receive() != answer) {
        throw new IllegalStateException("The fork reports another " + question + ".");
      }
    }
  }

  /** Keeps what it is given, and answers questions about it. */
  static final class Taker implements ForkMain<Message, Long> {
    private final List<Message> kept = new ArrayList<>();

    @Override
    public void run(Channel<Message, Long> parent) {
      parent
          .messages()
          .forEach(message -> {
            if (message instanceof Question question) {
              parent.send(question == Question.SIZE ? size() : checksum());
            } else {
              kept.add(message);
            }
          });
    }

    private long size() {
      return kept.stream()
          .mapToLong(m -> m instanceof Block b ? b.memory().size() : ((Piece) m).bytes().length)
          .sum();
    }

    private long checksum() {
      CRC32C checksum = new CRC32C();
      byte[] piece = new byte[PIECE_BYTES];
      for (Message message : kept) {
        if (message instanceof Block block) {
          for (long at = 0; at < block.memory().size(); at += PIECE_BYTES) {
            block.memory().get(at, piece);
            checksum.update(piece);
          }
        } else {
          checksum.update(((Piece) message).bytes());
        }
      }
      return checksum.getValue();
    }
  }
}
