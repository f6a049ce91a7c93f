package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.libraries.Job.Output;
import dev.safeexec.benchmarks.libraries.Library;
import dev.safeexec.benchmarks.libraries.Outcome;
import dev.safeexec.benchmarks.libraries.Tally;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** A work made ready for one library. Every run is checked, so a wrong result is never timed. */
final class Operation implements Closeable {
  private final Library library;
  private final Work work;
  private final Work.Plan plan;
  private final Path file;
  private final List<InputStream> held = new ArrayList<>();

  Operation(Library library, Work work, Inputs inputs) throws IOException {
    this.library = library;
    this.work = work;
    this.plan = work.plan().plan(inputs);
    this.file = inputs.directory().resolve("output");
    hold(work.descriptors(), held);
  }

  static void hold(int descriptors, List<InputStream> held) throws IOException {
    for (int i = 0; i < descriptors; i++) {
      held.add(new FileInputStream("/dev/null"));
    }
  }

  Work work() {
    return work;
  }

  void run() throws Exception {
    if (work.runs() == 1) {
      once();
      return;
    }
    // A virtual thread is made for each run; platform threads are pooled.
    ExecutorService threads =
        work.virtual()
            ? Executors.newVirtualThreadPerTaskExecutor()
            : Executors.newFixedThreadPool(work.threads());
    var permits = new Semaphore(work.threads());
    Callable<Boolean> task =
        () -> {
          permits.acquire();
          try {
            once();
            return true;
          } finally {
            permits.release();
          }
        };
    try {
      for (Future<Boolean> run : threads.invokeAll(Collections.nCopies(work.runs(), task))) {
        run.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private void once() throws Exception {
    var tally = new Tally(file);
    Outcome outcome = library.run(plan.job(), tally);
    long count = tally.count() + outcome.captured().remaining();
    if (plan.job().output() == Output.FILE || plan.job().output() == Output.APPEND) {
      count += Files.size(file);
      Files.delete(file);
    }
    boolean right =
        plan.expected() == Work.Plan.TIMEOUT
            ? outcome.status().equals(Outcome.TIMEOUT)
            : outcome.succeeded() && count == plan.expected();
    if (!right) {
      throw new IllegalStateException(
          "Expected " + plan.expected() + " but got " + count + " and " + outcome);
    }
  }

  @Override
  public void close() throws IOException {
    for (InputStream stream : held) {
      stream.close();
    }
  }
}
