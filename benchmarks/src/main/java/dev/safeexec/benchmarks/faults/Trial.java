package dev.safeexec.benchmarks.faults;

import com.google.common.base.Throwables;
import dev.safeexec.benchmarks.libraries.Contestant;
import dev.safeexec.benchmarks.libraries.Job;
import dev.safeexec.benchmarks.libraries.Job.Input;
import dev.safeexec.benchmarks.libraries.Job.Output;
import dev.safeexec.benchmarks.libraries.Library;
import dev.safeexec.benchmarks.libraries.Outcome;
import dev.safeexec.benchmarks.libraries.Tally;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One fault on one library, in a JVM of its own. It writes its verdict to a file and stays alive,
 * so that the {@link Judge} can see what it left running.
 */
public final class Trial {
  static final String PASS = "pass";
  static final Path CHILD = Path.of("fault-child");
  static final Path LOADED = Path.of("loaded");
  static final Path STARTED = Path.of("started");
  static final Path VERDICT = Path.of("verdict");
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final Library library;
  private final String child = CHILD.toAbsolutePath().toString();
  private final Job job = Job.of(child);
  private final Tally tally = new Tally(Path.of("output"));

  private Object @Nullable [] ballast;

  private Trial(Library library) {
    this.library = library;
  }

  /** Takes a contestant's id and a fault's name. */
  public static void main(String[] args) throws IOException {
    var trial = new Trial(Contestant.of(args[0]).load());
    Files.createFile(LOADED);
    String verdict;
    try {
      verdict = trial.verdict(Fault.valueOf(args[1]));
    } catch (Exception e) {
      e.printStackTrace();
      verdict = "throws";
    }
    Thread.interrupted();
    Files.move(Files.writeString(Path.of("draft"), verdict), VERDICT);
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  private String verdict(Fault fault) throws Exception {
    return switch (fault) {
      case STDERR_FLOOD, READS_STDIN -> passIf(run(job).text().endsWith("done\n"), "wrong");
      case THROUGH_CAT -> {
        Outcome outcome = run(job.from(zeros(50_000_000)).to(Output.STREAM));
        yield passIf(outcome.succeeded() && tally.count() == 50_000_000, "wrong");
      }
      case ENDLESS_OUTPUT -> passIf(throwsFor(job), "no error");
      case ENDLESS_LINE -> passIf(throwsFor(job.to(Output.LIVE_LINES)), "no error");
      case IGNORES_SIGTERM, GRANDCHILDREN, ORPHAN, DAEMON, TALKING_JOB ->
          passIf(run(job.within(TIMEOUT)).status().equals(Outcome.TIMEOUT), "no timeout");
      case HELD_PIPE -> {
        Outcome outcome = run(job.within(TIMEOUT.multipliedBy(4)));
        yield passIf(
            outcome.text().equals("done\n"), outcome.succeeded() ? "wrong" : "false timeout");
      }
      case LATE_OUTPUT -> {
        try {
          yield passIf(run(job).text().equals("header\nbody\n"), "half");
        } catch (IllegalStateException refusedToPassOffAPart) {
          yield PASS;
        }
      }
      case LOGGING_SERVICE -> run(job.within(TIMEOUT.multipliedBy(2))).status();
      case HEAP_SPIKE -> heapSpike();
      case INTERRUPTED -> interrupted();
      case JVM_TERMINATED, JVM_KILLED -> run(job).status();
      case EXIT_OR_SIGNAL -> {
        // A bare number, 143 or 15, could as well be an exit code.
        boolean named = run(Job.of(child, "signal")).status().contains("TERM");
        yield passIf(named && run(job).status().equals("143"), "wrong");
      }
      case POSIX_LOCALE -> arrives(List.of("é"), "`?`");
      case AWKWARD_ARGUMENTS -> arrives(List.of("a b", " pad ", "", "it's", "say \"hi\""), "wrong");
      case NO_INTERPRETER -> passIf(throwsFor(job) && !Files.exists(STARTED), "shell runs it");
      case DOT_IN_PATH ->
          passIf(throwsFor(Job.of(CHILD.toString())) && !Files.exists(STARTED), "runs local file");
      case UNREAD_STDIN ->
          passIf(run(job.from(zeros(10_000_000))).text().equals("done\n"), "wrong");
      case CONSUMER_THROWS -> consumerThrows();
      case STDERR_IN_MESSAGE -> passIf(run(job).message().contains("out of paper"), "no");
    };
  }

  /** Passes if the caller learns of the interrupt, by the flag or by the JDK's exception. */
  private String interrupted() {
    Thread caller = Thread.currentThread();
    new Thread(
            () -> {
              while (!Files.exists(STARTED)) {
                LockSupport.parkNanos(20_000_000);
              }
              LockSupport.parkNanos(300_000_000);
              caller.interrupt();
            })
        .start();
    try {
      // With a timeout the plain JDK code waits in waitFor, where an interrupt can reach it.
      run(job.within(Duration.ofMinutes(1)));
      return passIf(Thread.interrupted(), "flag lost");
    } catch (Exception e) {
      return passIf(Thread.interrupted() || e instanceof InterruptedException, "flag lost");
    }
  }

  /** Any failure passes, so long as the call ends and the judge finds the child gone. */
  private String heapSpike() throws Exception {
    var call = new FutureTask<>(() -> run(job.within(TIMEOUT.multipliedBy(2))));
    new Thread(call).start();
    while (!Files.exists(STARTED)) {
      LockSupport.parkNanos(20_000_000);
    }
    long end = System.nanoTime() + TIMEOUT.multipliedBy(3).toNanos();
    for (int size = 1 << 18; size > 0; ) {
      try {
        Object[] link = new Object[size];
        link[0] = ballast;
        ballast = link;
      } catch (OutOfMemoryError full) {
        size /= 8;
      }
    }
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(20_000_000);
    }
    ballast = null;
    try {
      return passIf(call.get().status().equals(Outcome.TIMEOUT), "no timeout");
    } catch (ExecutionException told) {
      return PASS;
    }
  }

  private String arrives(List<String> arguments, String otherwise) throws Exception {
    try {
      String text =
          run(Job.of(Stream.concat(Stream.of(child), arguments.stream()).toList())).text();
      return passIf(text.equals("[" + String.join("][", arguments) + "]"), otherwise);
    } catch (IllegalArgumentException e) {
      return "refused";
    }
  }

  private String consumerThrows() {
    var thrown = new IllegalStateException("bad line");
    var consumer =
        new Tally(tally.file()) {
          @Override
          public void line(String line) {
            throw thrown;
          }
        };
    long start = System.nanoTime();
    try {
      library.run(job.to(Output.LINES), consumer);
      return "lost";
    } catch (Exception e) {
      boolean prompt = System.nanoTime() - start < TimeUnit.SECONDS.toNanos(4);
      return Throwables.getCausalChain(e).contains(thrown) ? passIf(prompt, "late") : "lost";
    }
  }

  private boolean throwsFor(Job doomed) {
    try {
      run(doomed);
      return false;
    } catch (Exception e) {
      return true;
    }
  }

  private Outcome run(Job chosen) throws Exception {
    return library.run(chosen, tally);
  }

  private static Input zeros(int size) {
    return new Input.Bytes(ByteBuffer.allocate(size), Input.Form.ARRAY);
  }

  private static String passIf(boolean right, String otherwise) {
    return right ? PASS : otherwise;
  }
}
