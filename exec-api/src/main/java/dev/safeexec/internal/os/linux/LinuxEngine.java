package dev.safeexec.internal.os.linux;

import static dev.safeexec.internal.base.Times.SECOND;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.SandboxAbilities;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Loader;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.sandbox.Confinements;
import dev.safeexec.internal.os.linux.spawn.ChildStarter;
import dev.safeexec.internal.os.linux.spawn.Environment;
import dev.safeexec.internal.os.linux.tree.ProcessTable;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.ProgramFile;
import dev.safeexec.internal.os.unix.SharedTerminal;
import dev.safeexec.internal.os.unix.UnixLookup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts processes with {@code posix_spawn} and waits for them with {@code poll}. */
public final class LinuxEngine implements Engine {
  private static final int POLLFD_SIZE = 8;
  private static final int TIMESPEC_SIZE = 16;

  private final Environment environment;
  final ProcessTable table = new ProcessTable();
  final ChildStarter starter;
  final Drain drain;
  final boolean hasPidfd;

  /** Null if the JVM has no terminal. */
  final @Nullable Suspension suspension;

  @GuardedBy("this")
  private @Nullable SharedTerminal sharedTerminal;

  private LinuxEngine(Libc libc) throws IOException, LaunchException {

    environment = new Environment(libc);
    hasPidfd = canOpen(Syscall.PIDFD_OPEN.call(Syscall.GETPID.call(0), 0));
    suspension = canOpen(DirectModes.openTerminal()) ? new Suspension(table) : null;
    Dispositions.keepExitStatuses();
    // A class whose initializer first runs while the heap is full stays broken, so run these now.
    Exit _ = Exit.bySignal(Signals.KILL, Signals.name(Signals.KILL));
    starter = new ChildStarter(libc, environment, table.marker());
    drain = new Drain(starter, environment);
  }

  /**
   * Returns the engine after checking that all it needs works here.
   *
   * @throws IOException if the system lacks something
   * @throws LinkageError if the C library cannot be bound
   * @throws LaunchException if something is short for now; it can be called again
   */
  public static LinuxEngine probe() throws IOException, LaunchException {
    String os = System.getProperty("os.name");
    String arch = System.getProperty("os.arch");
    if (!"Linux".equals(os) || !(Syscall.X86_64 || "aarch64".equals(arch))) {
      throw new IOException(
          "it needs Linux on x86-64 or AArch64, and this is " + os + " on " + arch);
    }
    return new LinuxEngine(Loader.load());
  }

  /** Closes a descriptor that was opened as a trial. A shortage is no answer. */
  private static boolean canOpen(long fdOrErrno) throws LaunchException {
    if (Errno.isShortage(fdOrErrno)) {
      throw Errno.launchFailure((int) -fdOrErrno);
    }
    Descriptors.close((int) fdOrErrno);
    return fdOrErrno >= 0;
  }

  synchronized SharedTerminal sharedTerminal() {
    if (sharedTerminal == null) {
      sharedTerminal = new SharedTerminal(new DirectModes());
    }
    return sharedTerminal;
  }

  @Override
  public String name() {
    return "linux";
  }

  @Override
  public String reason() {
    return (hasPidfd ? "posix_spawn and pidfd work" : "posix_spawn works")
        + " here"
        + (hasPidfd ? "" : "; without pidfd, each child costs a thread")
        + (starter.usesPrivateTables()
            ? "; without closefrom, a thread with its own descriptors launches"
            : "")
        + (table.marker().works()
            ? ""
            : "; children cannot be marked, so a stop may miss a daemon");
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case CASELESS_VARIABLES -> false;
      case NO_THREAD_PER_CHILD -> hasPidfd;
      default -> true;
    };
  }

  @Override
  public SandboxAbilities sandboxAbilities() {
    return Confinements.abilities();
  }

  @Override
  public Path findProgram(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    return UnixLookup.find(program, variables, environment.path());
  }

  @Override
  public void requireRunnable(Path program) throws LaunchException {
    ProgramFile.requireRunnable(program);
  }

  @Override
  public void prepareToWatch() throws LaunchException {
    Errno.checkLaunch(EventLoop.prepare());
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    return start(stages, false);
  }

  @Override
  public List<OsProcess> startUnattended(List<ProcessSpec> stages) throws LaunchException {
    return start(stages, true);
  }

  private List<OsProcess> start(List<ProcessSpec> stages, boolean unattended)
      throws LaunchException {

    return new PipelineLaunch(this, stages, unattended).start();
  }

  @Override
  public void awaitAny(@Nullable Pollable[] items, long nanos) throws IOException {
    try (Scratch scratch = Scratch.take(TIMESPEC_SIZE + items.length * POLLFD_SIZE)) {
      scratch.bytes.putLong(nanos / SECOND).putLong(nanos % SECOND);
      for (Pollable item : items) {
        Descriptor descriptor =
            item instanceof LinuxProcess process ? process.exitNotice() : (Descriptor) item;
        scratch
            .bytes
            .putInt(descriptor == null ? -1 : descriptor.fd)
            .putShort(descriptor == null ? 0 : descriptor.events)
            .putShort((short) 0);
      }
      long result =
          Syscall.PPOLL.call(scratch.address + TIMESPEC_SIZE, items.length, scratch.address, 0);
      if (result != -Errno.EINTR) {
        Errno.check(result, "poll");
      }
      for (int i = 0; i < items.length; i++) {
        if (scratch.bytes.getShort(TIMESPEC_SIZE + (i + 1) * POLLFD_SIZE - Short.BYTES) == 0) {
          items[i] = null;
        }
      }
    }
  }
}
