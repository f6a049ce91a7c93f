package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that serve one child. They exist before it does, so a shortage of threads starts
 * nothing.
 *
 * <p>When a child exits, the JDK closes its stdout and then its stderr, even if a descendant is
 * still writing, and a reader sees an ordinary end. It takes each stream's monitor to do so, and
 * these threads hold that monitor for as long as they read. To get there first, the thread that
 * reads is also the one that starts the child. It stays until the exit, since a child may ask Linux
 * to kill it when the thread that started it ends.
 */
final class ChildThreads implements Runnable {
  private final ProcessBuilder builder;
  private final @Nullable OutputReader stdout;
  private final @Nullable OutputReader stderr;
  private final PortableProcess owner;
  private final boolean twoStreams;

  private final Latch launchedForCaller = new Latch();
  private final Latch launchedForStderr = new Latch();
  private final Latch stderrHeld = new Latch();

  // One of them is set before the latches open.
  private volatile @Nullable Process process;
  private volatile @Nullable Throwable failure;

  ChildThreads(
      ProcessBuilder builder,
      @Nullable OutputReader stdout,
      @Nullable OutputReader stderr,
      PortableProcess owner) {
    this.builder = builder;
    this.stdout = stdout;
    this.stderr = stderr;
    this.owner = owner;
    twoStreams = stdout != null && stderr != null;
  }

  /** Starts the threads and the child, and returns once it runs. */
  void launch() throws LaunchException {
    try {
      if (stdout != null && stderr != null) {
        Threads.execute(new SecondThread(stderr));
      }
      Threads.execute(this);
    } catch (OutOfMemoryError noThread) {
      launchedForStderr.open();
      throw noThread;
    }
    launchedForCaller.await();
    Throwable thrown = failure;
    if (thrown instanceof LaunchException e) {
      throw e;
    } else if (thrown instanceof Error e) {
      throw e;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  @Override
  public void run() {
    Process child;
    try {
      child = JdkLauncher.start(builder);
    } catch (LaunchException | RuntimeException | Error e) {
      failure = e;
      launchedForStderr.open();
      launchedForCaller.open();
      return;
    }
    OutputReader reader = stdout != null ? stdout : stderr;
    InputStream in = stdout != null ? child.getInputStream() : child.getErrorStream();
    if (reader == null) {
      publish(child);
    } else {
      synchronized (in) {
        publish(child);
        reader.readAll(in);
        Pipes.close(in);
        if (twoStreams) {
          stderrHeld.await();
        }
      }
    }
    owner.awaitExit();
  }

  private void publish(Process child) {
    process = child;
    owner.started(child);
    launchedForCaller.open();
    launchedForStderr.open();
  }

  private final class SecondThread implements Runnable {
    private final OutputReader reader;

    SecondThread(OutputReader reader) {
      this.reader = reader;
    }

    @Override
    public void run() {
      launchedForStderr.await();
      Process child = process;
      if (child != null) {
        InputStream in = child.getErrorStream();
        synchronized (in) {
          stderrHeld.open();
          reader.readAll(in);
          Pipes.close(in);
        }
      }
    }
  }
}
