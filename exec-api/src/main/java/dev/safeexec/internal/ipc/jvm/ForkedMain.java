package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.Rendezvous;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The main class of every forked JVM. */
public final class ForkedMain implements Runnable {
  private static final int FAILED = 1;

  /** How long shutdown hooks may run once the parent is dead. */
  private static final long ORPHAN_NANOS = 1_000_000_000;

  private static final long LAST_WORDS_NANOS = 5_000_000_000L;

  /** Freed when the program fails, so that a full heap can still be reported. */
  @SuppressWarnings("unused")
  private static byte @Nullable [] reserve = new byte[768 << 10];

  private ForkedMain() {}

  /** Takes the private directory, and then the name of the user's class, for {@code ps} to show. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path directory = Path.of(args[0]);
    Handshake setup;
    Link link;
    try {
      setup = Handshake.read(directory);
      link = Rendezvous.connect(directory, setup.limits(), setup.carriesMemory());
    } catch (IOException e) {
      Rendezvous.delete(directory); // The parent may be dead.
      throw e;
    }
    link.start("safe-exec-parent", new ForkedMain());
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread("safe-exec-exit") {
              @Override
              public void run() {
                link.prepareForExit();
              }
            });
    int exitCode = FAILED;
    try {
      run(setup, link);
      exitCode = 0;
    } catch (Throwable thrown) {
      releaseReserve();
      Thread.interrupted();
      link.sendLastWords(ExceptionReport.of(thrown), LAST_WORDS_NANOS);
    } finally {
      System.exit(exitCode);
    }
  }

  private static void run(Handshake setup, Link link) throws Throwable {
    Constructor<?> entry = Class.forName(setup.entry()).getDeclaredConstructor();
    entry.setAccessible(true);
    ForkApi api = ForkApi.load(setup.api());
    Endpoint parent = new Endpoint(link, setup, api);
    try {
      ((EntryPoint) entry.newInstance()).run(parent, setup.programs(api));
    } finally {
      parent.release();
    }
  }

  /** Gives back some heap, for reporting an {@link OutOfMemoryError} just before an exit. */
  public static void releaseReserve() {
    reserve = null;
  }

  /** Ends this JVM, whatever its threads are doing, because the parent has gone. */
  @Override
  public void run() {
    try {
      new Thread("safe-exec-orphan") {
        @Override
        public void run() {
          System.exit(FAILED);
        }
      }.start();
      long start = System.nanoTime();
      while (Times.left(ORPHAN_NANOS, start) > 0) {
        LockSupport.parkNanos(Times.left(ORPHAN_NANOS, start));
      }
    } finally {
      Runtime.getRuntime().halt(FAILED);
    }
  }
}
