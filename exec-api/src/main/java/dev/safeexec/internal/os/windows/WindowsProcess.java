package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A child in a job of its own. The job's messages say when to look for its exit. Windows does not
 * promise to deliver them, so the port's regular check looks too.
 */
final class WindowsProcess implements OsProcess, CompletionPort.Listener {
  private static final int MESSAGE_JOB_EMPTY = 4;
  private static final int MESSAGE_EXIT = 7;
  private static final int MESSAGE_ABNORMAL_EXIT = 8;

  /** A process is announced as gone a moment before its handle says so. */
  private static final int DYING_MILLIS = 20;

  private static final int SIGKILL = 9;

  private final CompletionPort port;
  private final JobLimits limits;
  private final Job job;

  // Set by start, before the process is shared.
  private @Nullable PipeEnd stdin;
  private @Nullable PipeEnd stdout;
  private @Nullable PipeEnd stderr;

  // Guarded by this. The handle is 0 unless it is open.
  private long key;
  private long handle;
  private long pid;
  private boolean askedToEnd;
  private @Nullable Exit exit;
  private @Nullable PassedLimit passedLimit;
  private @Nullable Runnable ready;

  WindowsProcess(CompletionPort port, JobLimits limits) {
    this.port = port;
    this.limits = limits;
    job = new Job(limits);
  }

  /** Starts the child, and takes over our ends of its pipes. After a failure, {@link #abort}. */
  synchronized void start(ProcessSpec spec, WindowsCommandLine line, ChildStreams streams)
      throws LaunchException {
    key = port.register(this);
    job.open(spec.diesWithJvm(), port, key);
    ProcessCreation created = ProcessCreation.start(spec, line, streams, job);
    handle = created.handle();
    pid = created.pid();
    stdin = streams.takePipe(0);
    stdout = streams.takePipe(1);
    stderr = streams.takePipe(2);
  }

  /** Undoes a launch that cannot go on. */
  void abort() {
    job.kill();
    release();
    for (PipeEnd pipe : new PipeEnd[] {stdin, stdout, stderr}) {
      if (pipe != null) {
        pipe.close();
      }
    }
  }

  @Override
  public synchronized long pid() {
    return pid;
  }

  @Override
  public @Nullable WriteEnd stdin() {
    return (WriteEnd) stdin;
  }

  @Override
  public @Nullable ReadEnd stdout() {
    return (ReadEnd) stdout;
  }

  @Override
  public @Nullable ReadEnd stderr() {
    return (ReadEnd) stderr;
  }

  @Override
  public @Nullable Exit exit() {
    return awaitExit(0);
  }

  private synchronized @Nullable Exit awaitExit(int millis) {
    if (exit == null && handle != 0 && Kernel32.WaitForSingleObject.call(handle, millis) == 0) {
      try (NativeMemory status = new NativeMemory(Integer.BYTES)) {
        long result = Kernel32.GetExitCodeProcess.call(handle, status.address());
        exit = result < 0 ? Exit.LOST : exitWith(status.bytes().getInt(0));
      }
    }
    return exit;
  }

  private Exit exitWith(int code) {
    return askedToEnd && code == Job.KILLED
        ? Exit.bySignal(SIGKILL, "KILL")
        : WindowsCodes.exit(code);
  }

  @Override
  public synchronized void watch(Runnable ready) throws IOException {
    if (exit() != null) {
      port.post(key);
    }
    this.ready = ready;
  }

  @Override
  public void received(int message, long member) {
    enforce(limits.reportedBy(message));
    boolean dying =
        message == MESSAGE_JOB_EMPTY
            || ((message == MESSAGE_EXIT || message == MESSAGE_ABNORMAL_EXIT) && member == pid());
    notifyIfExited(dying ? DYING_MILLIS : 0);
  }

  @Override
  public void check() {
    enforceCpuTime();
    notifyIfExited(0);
  }

  private void notifyIfExited(int millis) {
    Runnable watcher = null;
    synchronized (this) {
      if (ready != null && awaitExit(millis) != null) {
        watcher = ready;
        ready = null;
      }
    }
    CompletionPort.notify(watcher);
  }

  private void enforceCpuTime() {
    ResourceUse use = limits.limitsCpuTime() ? job.use() : null;
    if (use != null) {
      enforce(limits.passedByCpuTime(use.cpuNanos()));
    }
  }

  /** A job only refuses more memory or processes, and the program might go on without them. */
  private synchronized void enforce(@Nullable PassedLimit passed) {
    if (passed != null && passedLimit == null) {
      askedToEnd = true;
      job.kill();
      passedLimit = passed;
    }
  }

  @Override
  public synchronized @Nullable PassedLimit passedLimit() {
    enforceCpuTime();
    return passedLimit;
  }

  @Override
  public @Nullable ResourceUse resourceUse() {
    return job.use();
  }

  @Override
  public boolean canSignal(String name) {
    return name.equals("INT") || name.equals("TERM") || name.equals("KILL");
  }

  @Override
  public synchronized void signal(String name) throws IOException {
    if (!canSignal(name)) {
      throw new UnsupportedOperationException(
          "Windows has no signals. INT and TERM send Ctrl-C, and KILL terminates the process.");
    }
    if (handle != 0 && exit() == null && (name.equals("KILL") || !CtrlC.send(handle))) {
      askedToEnd = true;
      long result = Kernel32.TerminateProcess.call(handle, Job.KILLED);
      // That is the answer for a process that is already on its way out.
      if (result != -WindowsCodes.ACCESS_DENIED) {
        WindowsCodes.check(result, "TerminateProcess");
      }
    }
  }

  @Override
  public synchronized ProcessTree tree(boolean sparingDaemons) {
    askedToEnd |= exit() == null;
    return new JobTree(job, pid, sparingDaemons);
  }

  /** With the job empty, only a process that was handed the pipe from inside can still hold it. */
  @Override
  public boolean onlyDaemonsHoldStdout() {
    return new JobTree(job, pid(), false).scan(System.nanoTime()).isEmpty();
  }

  @Override
  public synchronized void release() {
    ready = null;
    job.release();
    Handles.close(handle);
    handle = 0;
    port.unregister(key);
  }
}
