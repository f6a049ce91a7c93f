package dev.safeexec.internal.os.portable;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Readiness;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.unix.Descendants;
import dev.safeexec.internal.os.unix.ExitedChild;
import dev.safeexec.internal.os.unix.RunMark;
import dev.safeexec.internal.os.unix.SharedTerminal;
import dev.safeexec.internal.os.unix.SpareDescriptors;
import dev.safeexec.internal.os.unix.SttyModes;
import dev.safeexec.internal.os.windows.WindowsCodes;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Process}. The thread that started it reports its exit. While a descendant holds that
 * thread in a read, a slow timer does. {@code Process.onExit} would depend on the common pool,
 * which callers can starve.
 */
final class PortableProcess extends Readiness implements OsProcess {
  private static final long FIRST_CHECK = 20 * MILLISECOND;
  private static final long SLOWEST_CHECK = 250 * MILLISECOND;

  /** How many of the slowest checks the JDK gets to report an exit that has happened. */
  private static final int CHECKS_UNTIL_LOST = 12;

  private static final int STILL_ACTIVE = 259;
  private static final int DIED_OF_SIGINT = 128 + 2;

  private final long startedAtMillis = System.currentTimeMillis();

  // Set before the engine hands it out.
  private volatile @Nullable Process process;
  private @Nullable String mark;
  private @Nullable InputFeeder stdin;
  private @Nullable OutputPump stdout;
  private @Nullable OutputPump stderr;
  private @Nullable StageCopier toNextStage;

  private SharedTerminal.@Nullable Loan jvmTerminal;
  private boolean stopped;
  private boolean holdsSpares;
  private volatile boolean statusLost;
  private volatile boolean exitedAsStillActive;

  // Confined to the timer thread.
  private long checkInterval = FIRST_CHECK;
  private int checksSinceReaped;

  /**
   * Acquires all that the child will need, short of threads. {@link #abort} undoes it.
   *
   * @param copiesToNextStage whether a {@link StageCopier} takes its stdout
   */
  void prepare(ProcessBuilder builder, ProcessSpec spec, boolean copiesToNextStage)
      throws LaunchException {
    stdin = spec.streams().get(0) == Redirect.Simple.PIPE ? new InputFeeder() : null;
    stdout = spec.streams().get(1) == Redirect.Simple.PIPE ? new OutputPump() : null;
    stderr = spec.streams().get(2) == Redirect.Simple.PIPE ? new OutputPump() : null;
    toNextStage = copiesToNextStage ? new StageCopier() : null;
    // A caller who lists the variables, or names this one, gets exactly those.
    if (!ProcessBuilders.WINDOWS
        && spec.keptVariables() == null
        && !spec.variables().containsKey(RunMark.VARIABLE)) {
      mark = RunMark.addTo(builder.environment());
    }
    try {
      SpareDescriptors.hold();
      holdsSpares = true;
    } catch (IOException e) {
      throw JdkLauncher.explain(e, spec.program());
    }
    jvmTerminal = spec.ownSession() ? null : SttyModes.TERMINAL.lend();
  }

  /** Starts the child, and has the previous stage's output copied to it if there is one. */
  void launch(ProcessBuilder builder, @Nullable PortableProcess previous) throws LaunchException {
    new ChildThreads(builder, toNextStage != null ? toNextStage : stdout, stderr, this).launch();
    if (stdin != null) {
      stdin.connect(process().getOutputStream());
    }
    if (previous != null && previous.toNextStage != null) {
      previous.toNextStage.connect(process().getOutputStream());
    }
  }

  void started(Process child) {
    process = child;
  }

  private Process process() {
    return Objects.requireNonNull(process);
  }

  /** Blocks until the exit, and reports it. */
  void awaitExit() {
    while (!isReady()) {
      try {
        if (ProcessBuilders.WINDOWS) {
          awaitExitOnWindows();
        } else {
          process().waitFor(CHECKS_UNTIL_LOST * SLOWEST_CHECK, TimeUnit.NANOSECONDS);
        }
      } catch (InterruptedException e) {
        // The child may depend on this thread staying.
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
    announce();
  }

  /** Only this wait ends for the exit code that the JDK takes to mean "still running". */
  private void awaitExitOnWindows() throws InterruptedException {
    try {
      exitedAsStillActive = process().waitFor() == STILL_ACTIVE;
    } catch (IllegalThreadStateException noExitValue) {
      exitedAsStillActive = true;
    }
  }

  @Override
  protected boolean isReady() {
    return statusLost || exitedAsStillActive || !process().isAlive();
  }

  @Override
  public void watch(Runnable ready) {
    super.watch(ready);
    alarm.ringWithin(FIRST_CHECK);
  }

  /** The timer's check. The JDK's reaper thread dies with the status if it runs out of memory. */
  @Override
  public void run() {
    if (!isReady() && checkInterval == SLOWEST_CHECK && ExitedChild.isReaped(process())) {
      statusLost = ++checksSinceReaped >= CHECKS_UNTIL_LOST;
    }
    super.run();
    if (isWatched()) {
      checkInterval = Math.min(2 * checkInterval, SLOWEST_CHECK);
      alarm.ringWithin(checkInterval);
    }
  }

  @Override
  public long pid() {
    return process().pid();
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
    if (!process().isAlive()) {
      int code = process().exitValue();
      return ProcessBuilders.WINDOWS ? WindowsCodes.exit(code) : Exit.withCode(code);
    }
    if (exitedAsStillActive) {
      return Exit.withCode(STILL_ACTIVE);
    }
    return statusLost ? Exit.LOST : null;
  }

  /** A detached pipeline has direct pipes, where there is no telling. */
  @Override
  public boolean readerHadLeft() {
    return toNextStage == null || toNextStage.readerLeft();
  }

  /** Through the handle, because {@code Process.destroy} also closes the pipes. */
  @Override
  public void signal(String name) throws IOException {
    if (!canSignal(name)) {
      throw new UnsupportedOperationException("The portable engine cannot send " + name + " here.");
    }
    ProcessHandle handle = process().toHandle();
    boolean sent =
        (name.equals("TERM") && handle.destroy())
            || (name.equals("KILL") && handle.destroyForcibly())
            || isReady()
            || new ShellKill().signal(name, pid());
    if (!sent && !isReady() && !ExitedChild.isReaped(process())) {
      throw new IOException(
          "SIG" + name + " could not be sent: permission was denied, or /bin/sh could not start.");
    }
  }

  @Override
  public boolean canSignal(String name) {
    return switch (name) {
      case "TERM", "KILL" -> true;
      // macOS lacks these, and not every shell knows their names.
      case "STKFLT", "PWR", "REALTIME" -> false;
      default -> !ProcessBuilders.WINDOWS;
    };
  }

  @Override
  public ProcessTree tree(boolean sparingDaemons) {
    stopped |= process().isAlive();
    ProcessTree tree = new Descendants(process(), mark, sparingDaemons, new ShellKill());
    // A daemon that is spared may well hold the pipes.
    return sparingDaemons ? tree : new PipeCheckedTree(tree, stdout, stderr);
  }

  @Override
  public boolean onlyDaemonsHoldStdout() {
    return ExitedChild.leftOnlyDaemons(mark, startedAtMillis);
  }

  @Override
  public void release() {
    stopWatching();
    if (holdsSpares) {
      holdsSpares = false;
      SpareDescriptors.letGo();
    }
    if (jvmTerminal != null) {
      Exit exit = process == null ? null : exit();
      int code = exit == null ? 0 : exit.code();
      jvmTerminal.end(code == 0 && !stopped, code == DIED_OF_SIGINT);
    }
  }

  /**
   * Undoes a launch that cannot go on, however far it got.
   *
   * @param mayBeLost whether the JDK may have failed after it started the child
   */
  void abort(boolean mayBeLost) {
    Process child = process;
    ProcessTree tree = null;
    if (child != null) {
      tree = tree(false);
    } else if (mark != null && mayBeLost) {
      tree = Descendants.ofLostChild(mark, new ShellKill());
    }
    if (tree != null) {
      tree.scan(System.nanoTime());
      tree.kill();
    }
    if (stdout != null) {
      stdout.close();
    }
    if (stderr != null) {
      stderr.close();
    }
    if (toNextStage != null) {
      toNextStage.abandon();
    }
    if (stdin != null) {
      stdin.close();
    }
    release();
  }
}
