package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Connection;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.LaunchDirectory;
import dev.safeexec.internal.ipc.link.Link;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The main class of every forked JVM. */
public final class ForkedMain implements Link.Listener {
  private static final int FAILED = 1;

  /** How long shutdown hooks may run once the parent is dead. */
  private static final long ORPHAN_NANOS = SECOND;

  private static final long REPORT_NANOS = 5 * SECOND;

  /** Freed when the program fails, so that a full heap can still be reported. */
  @SuppressWarnings("unused")
  private static byte @Nullable [] reserve = new byte[768 << 10];

  private final Endpoint parent;

  private ForkedMain(Endpoint parent) {
    this.parent = parent;
  }

  /** Takes the private directory, and then the name of the user's class, for {@code ps} to show. */
  public static void main(String[] args) throws IOException, InterruptedException {
    loadSocketsMeanwhile();
    LaunchDirectory directory = new LaunchDirectory(Path.of(args[0]));
    Handshake handshake;
    Connection connection;
    try {
      handshake = Handshake.read(directory.handshake());
      connection = handshake.invitation().connect(directory);
    } catch (IOException e) {
      directory.delete(); // The parent may be dead.
      throw e;
    }
    for (int i = 0; i < handshake.properties().size(); i += 2) {
      System.setProperty(handshake.properties().get(i), handshake.properties().get(i + 1));
    }
    Link link = connection.link();
    Endpoint parent = new Endpoint(connection, handshake, ForkApi.load(handshake.api()), false);
    link.start("parent", new ForkedMain(parent));
    try {
      prepareForTheEnd(link, handshake.outlastsShutdown());
    } catch (IllegalStateException stoppedWhileStarting) {
      return;
    }
    int exitCode = FAILED;
    try {
      run(handshake, parent);
      exitCode = 0;
    } catch (Throwable thrown) {
      releaseReserve();
      Thread.interrupted();
      link.sendFatalException(ExceptionReport.of(thrown), REPORT_NANOS);
    } finally {
      System.exit(exitCode);
    }
  }

  /** The JDK's Unix sockets start its security providers, which takes a fifth of a launch. */
  private static void loadSocketsMeanwhile() {
    Runnable load =
        new Runnable() {
          @Override
          public void run() {
            try {
              Class.forName("sun.nio.ch.UnixDomainSockets");
            } catch (ClassNotFoundException otherJdk) {
              // Connecting loads whatever it has instead.
            }
          }
        };
    Threads.create("start-up", load).start();
  }

  private static void prepareForTheEnd(Link link, boolean outlastsShutdown) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread("safe-exec-exit") {
              @Override
              public void run() {
                link.prepareForExit();
              }
            });
    if (outlastsShutdown) {
      // On another thread, since making the handler's class would delay the first reply.
      Runnable install =
          new Runnable() {
            @Override
            public void run() {
              SharedSignals.install(link);
            }
          };
      Threads.create("signals", install).start();
    }
  }

  private static void run(Handshake handshake, Endpoint parent) throws Throwable {
    Constructor<?> entry = Class.forName(handshake.entry()).getDeclaredConstructor();
    entry.setAccessible(true);
    try {
      ((EntryPoint) entry.newInstance()).run(parent, handshake.programs(parent.api));
    } finally {
      parent.release();
    }
  }

  /** Gives back some heap, for reporting an {@link OutOfMemoryError} just before an exit. */
  public static void releaseReserve() {
    reserve = null;
  }

  @Override
  public void woken() {
    parent.collectMemory();
  }

  /** Ends this JVM and what it started, whatever its threads are doing: the parent has gone. */
  @Override
  public void ended() {
    try {
      releaseReserve();
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      Threads.create("orphan", () -> System.exit(FAILED)).start();
      long start = System.nanoTime();
      while (Times.left(ORPHAN_NANOS, start) > 0) {
        LockSupport.parkNanos(Times.left(ORPHAN_NANOS, start));
      }
    } finally {
      Runtime.getRuntime().halt(FAILED);
    }
  }
}
