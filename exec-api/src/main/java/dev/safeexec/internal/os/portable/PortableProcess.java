package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.unix.Descendants;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Process}. The last pump to finish waits for the exit, and a slow timer covers the case
 * in which none does. {@code Process.onExit} would depend on the common pool, which callers can
 * starve.
 */
final class PortableProcess implements OsProcess {

  private static final long FIRST_CHECK = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long SLOWEST_CHECK = TimeUnit.MILLISECONDS.toNanos(250);

  private final Process process;
  private final @Nullable Feeder stdin;
  private final @Nullable Pump stdout;
  private final @Nullable Pump stderr;
  private final AtomicInteger pumping = new AtomicInteger();

  // Guarded by this.
  private @Nullable Runnable ready;
  private @Nullable Alarm check;

  PortableProcess(Process process, ProcessSpec spec) {
    this.process = process;
    List<Redirect> streams = spec.streams();
    stdin = streams.get(0) == Redirect.Simple.PIPE ? new Feeder(process.getOutputStream()) : null;
    stdout = pump(streams.get(1), process.getInputStream());
    stderr = pump(streams.get(2), process.getErrorStream());
  }

  private @Nullable Pump pump(Redirect redirect, InputStream in) {
    if (redirect != Redirect.Simple.PIPE) {
      return null;
    }
    pumping.incrementAndGet();
    return new Pump(in, this::pumpEnded);
  }

  /** Starts its threads. */
  void begin() {
    if (stdout != null) {
      Threads.execute(stdout);
    }
    if (stderr != null) {
      Threads.execute(stderr);
    }
    if (stdout == null && stderr == null) {
      Threads.execute(this::awaitExit);
    }
  }

  private void pumpEnded() {
    if (pumping.decrementAndGet() == 0) {
      awaitExit();
    }
  }

  private void awaitExit() {
    try {
      process.waitFor();
      fire();
    } catch (InterruptedException e) {
      // The timer's checks go on.
      Thread.currentThread().interrupt();
    }
  }

  private void fire() {
    Runnable watcher;
    synchronized (this) {
      watcher = ready;
      ready = null;
    }
    if (watcher != null) {
      watcher.run();
    }
  }

  @Override
  public synchronized void watch(Runnable ready) {
    this.ready = ready;
    checkAfter(process.isAlive() ? FIRST_CHECK : 0);
  }

  private synchronized void checkAfter(long nanos) {
    if (ready != null) {
      check =
          Threads.schedule(
              () -> {
                if (process.isAlive()) {
                  checkAfter(Math.min(2 * nanos, SLOWEST_CHECK));
                } else {
                  fire();
                }
              },
              nanos);
    }
  }

  @Override
  public long pid() {
    return process.pid();
  }

  @Override
  public @Nullable WriteEnd stdin() {
    return stdin;
  }

  @Override
  public @Nullable ReadEnd stdout() {
    return stdout;
  }

  @Override
  public @Nullable ReadEnd stderr() {
    return stderr;
  }

  @Override
  public @Nullable Exit exit() {
    return process.isAlive() ? null : Exit.withCode(process.exitValue());
  }

  /** Through the handle, because {@code Process.destroy} also closes the pipes. */
  @Override
  public void signal(String name) {
    switch (name) {
      case "TERM" -> process.toHandle().destroy();
      case "KILL" -> process.toHandle().destroyForcibly();
      default ->
          throw new UnsupportedOperationException(
              "The portable engine can send only TERM and KILL.");
    }
  }

  @Override
  public boolean canSignal(String name) {
    return name.equals("TERM") || name.equals("KILL");
  }

  @Override
  public ProcessTree tree(boolean sparingDaemons) {
    return new Descendants(List.of(process.toHandle()), new KillProgram());
  }

  @Override
  public synchronized void release() {
    ready = null;
    if (check != null) {
      check.close();
    }
  }

  /** Undoes a launch that cannot go on. */
  void abort() {
    ProcessTree tree = tree(false);
    tree.scan(System.nanoTime());
    tree.kill();
    if (stdout != null) {
      stdout.close();
    }
    if (stderr != null) {
      stderr.close();
    }
    process.destroyForcibly();
  }
}
