package dev.safeexec.internal.ipc.codec;

import com.sun.management.ThreadMXBean;
import dev.safeexec.fork.MessageException;
import dev.safeexec.internal.ipc.codec.Specimens.Specimen;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The Jazzer target. Any bytes must give a {@link MessageException} or a value that can be sent
 * again, with allocation in proportion to their length.
 */
public final class DecoderFuzzer {
  private static final WireFormat<Specimen> WIRE = WireFormats.of(Specimen.class);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private DecoderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] frame) {
    // The first use of a charset, zone or currency loads its tables, so an excess must repeat.
    long allowance = (1 << 20) + 1_000L * frame.length;
    long firstTime = allocatedByDecoding(frame);
    if (firstTime > allowance && allocatedByDecoding(frame) > allowance) {
      throw new AssertionError(frame.length + " bytes took over " + allowance + " to decode");
    }
  }

  private static long allocatedByDecoding(byte[] frame) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    Specimen value = null;
    try {
      value = WireFormats.decode(WIRE, frame);
    } catch (MessageException refusal) {
      if (refusal.getCause() instanceof IndexOutOfBoundsException
          || refusal.getCause() instanceof NegativeArraySizeException
          || refusal.getCause() instanceof StackOverflowError) {
        throw new AssertionError("The decoder's own checks missed this", refusal);
      }
    }
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    WireFormats.roundTrip(WIRE, value);
    return allocated;
  }

  /** Writes a starting corpus into the directory given. */
  public static void main(String[] args) throws IOException {
    Path corpus = Files.createDirectories(Path.of(args[0]));
    for (int seed = 0; seed < 200; seed++) {
      Files.write(
          corpus.resolve("seed-" + seed),
          WireFormats.encode(WIRE, new RandomSpecimens(seed).next()));
    }
  }
}
