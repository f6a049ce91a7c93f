package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import dev.safeexec.benchmarks.libraries.Contestant;
import dev.safeexec.benchmarks.libraries.Library;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One contestant's JVM. It reads requests from stdin and answers each with a number on stderr,
 * since works may inherit stdout. A {@link Remote} is the other end.
 */
public final class Worker {
  static final String ANSWER = "answer ";

  private final Library library;
  private final Inputs inputs;
  private final List<InputStream> held = new ArrayList<>();
  private final AtomicLong longestStall = new AtomicLong();
  private @Nullable Operation current;

  private Worker(Library library, Inputs inputs) {
    this.library = library;
    this.inputs = inputs;
  }

  /** Takes a contestant's id and the directory of the inputs. */
  public static void main(String[] args) throws IOException {
    var worker = new Worker(Contestant.of(args[0]).load(), new Inputs(Path.of(args[1])));
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String request; (request = requests.readLine()) != null; ) {
      double answer = Double.NaN;
      try {
        answer = worker.answer(request.split(" ", -1));
      } catch (UnsupportedOperationException expected) {
        // The library lacks the feature, which the table shows as a dash.
      } catch (Exception | LinkageError e) {
        System.err.println(request + " failed: " + e);
      }
      System.err.println(ANSWER + answer);
    }
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    System.exit(0);
  }

  private double answer(String[] request) throws Exception {
    return switch (request[0]) {
      case "time" -> time(operation(request[1]), Long.parseLong(request[2]));
      case "allocation" -> allocation(operation(request[1]));
      case "children" -> startChildren(Integer.parseInt(request[1]));
      case "descriptors" -> holdDescriptors(Integer.parseInt(request[1]));
      case "heartbeat" -> startHeartbeat();
      case "stall" -> (double) longestStall.getAndSet(0);
      default -> throw new IllegalArgumentException(request[0]);
    };
  }

  private Operation operation(String id) throws IOException {
    if (current == null || !current.work().id().equals(id)) {
      if (current != null) {
        current.close();
      }
      current = new Operation(library, Works.named(id), inputs);
    }
    return current;
  }

  /** Returns the median nanoseconds of as many operations as fill the slice, and at least one. */
  private static double time(Operation operation, long sliceNanos) throws Exception {
    var times = new ArrayList<Long>();
    long end = System.nanoTime() + sliceNanos;
    do {
      long start = System.nanoTime();
      operation.run();
      times.add(System.nanoTime() - start);
    } while (System.nanoTime() < end);
    Collections.sort(times);
    return (double) times.get((times.size() - 1) / 2);
  }

  /** Returns the bytes of heap that one operation allocates, on the threads that outlive it. */
  private static double allocation(Operation operation) throws Exception {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    var before = new HashMap<Long, Long>();
    for (long id : threads.getAllThreadIds()) {
      before.put(id, threads.getThreadAllocatedBytes(id));
    }
    operation.run();
    double allocated = 0;
    for (long id : threads.getAllThreadIds()) {
      allocated += Math.max(0, threads.getThreadAllocatedBytes(id) - before.getOrDefault(id, 0L));
    }
    return allocated;
  }

  /** Returns the threads that the children add. */
  private double startChildren(int count) throws Exception {
    var threads = ManagementFactory.getThreadMXBean();
    int before = threads.getThreadCount();
    for (int i = 0; i < count; i++) {
      library.start(List.of("sleep", "600"));
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    do {
      Thread.sleep(200);
      if (System.nanoTime() > deadline) {
        throw new TimeoutException("Not all children started");
      }
    } while (ProcessHandle.current().children().count() < count);
    return threads.getThreadCount() - before;
  }

  /** Opens files until at least this many descriptors are open, and returns how many are. */
  private double holdDescriptors(int total) throws IOException {
    int open = Objects.requireNonNull(new File("/proc/self/fd").list()).length;
    Operation.hold(total - open, held);
    return Math.max(open, total);
  }

  /** Starts a virtual thread that sleeps a millisecond at a time and notes its longest delay. */
  private double startHeartbeat() {
    Thread.startVirtualThread(() -> {
      while (true) {
        long start = System.nanoTime();
        LockSupport.parkNanos(1_000_000);
        longestStall.accumulateAndGet(System.nanoTime() - start, Math::max);
      }
    });
    return 0;
  }
}
