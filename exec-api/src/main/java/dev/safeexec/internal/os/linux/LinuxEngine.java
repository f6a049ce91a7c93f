package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.SandboxAbilities;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.sandbox.Confinements;
import dev.safeexec.internal.os.linux.spawn.Environment;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.linux.spawn.Spawner;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.ProgramFile;
import dev.safeexec.internal.os.unix.UnixLookup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts processes with {@code posix_spawn} and waits for them with {@code poll}. */
public final class LinuxEngine implements Engine {
  private static final int SIGCHLD = 17;
  private static final long SIG_IGN = 1;
  private static final int SIGACTION_SIZE = 32;
  private static final int POLLFD_SIZE = 8;
  private static final int TIMESPEC_SIZE = 16;
  private static final long NANOS_A_SECOND = 1_000_000_000;

  private final Libc libc = Libc.get();
  private final Environment environment = new Environment(libc);
  private final Spawner spawner = new Spawner(libc, environment);

  /** Counts up to the second, which shows that this is no one-command program. */
  private final AtomicInteger launches = new AtomicInteger();

  private LinuxEngine() {}

  /**
   * Returns the engine after checking that all it needs works here.
   *
   * @throws IOException if the system lacks something
   * @throws LinkageError if the C library cannot be bound
   */
  public static LinuxEngine probe() throws IOException {
    String os = System.getProperty("os.name");
    String arch = System.getProperty("os.arch");
    if (!"Linux".equals(os) || !(Syscall.X86_64 || "aarch64".equals(arch))) {
      throw new IOException(
          "it needs Linux on x86-64 or AArch64, and this is " + os + " on " + arch);
    }
    LinuxEngine engine = new LinuxEngine();
    Syscall.CLOSE.call(
        Errno.check(Syscall.PIDFD_OPEN.call(Syscall.GETPID.call(0), 0), "pidfd_open"));
    keepExitStatuses();
    engine.checkErrorsAreReported();
    return engine;
  }

  /** While SIGCHLD is ignored the kernel drops exit statuses. The JDK resets it in the same way. */
  private static void keepExitStatuses() {
    try (Scratch action = Scratch.take(SIGACTION_SIZE)) {
      if (Syscall.RT_SIGACTION.call(SIGCHLD, 0, action.address, Long.BYTES) == 0
          && action.bytes.getLong(0) == SIG_IGN) {
        action.bytes.put(new byte[SIGACTION_SIZE]);
        Syscall.RT_SIGACTION.call(SIGCHLD, action.address, 0, Long.BYTES);
      }
    }
  }

  /** Under QEMU's user mode and WSL 1, a failed exec looks like a program that exits with 127. */
  private void checkErrorsAreReported() throws IOException {
    ProcessSpec impossible =
        ProcessSpec.plain(Path.of("/dev/null/probe"), List.of(OsString.of("probe")), List.of());
    int pid;
    try (SpawnCall call = spawner.prepare(impossible, new int[] {-1, -1, -1})) {
      pid = call.invoke();
    } catch (LaunchException e) {
      throw new IOException(e.getMessage(), e);
    }
    if (pid > 0) {
      LinuxProcess.reap(pid, 0);
      throw new IOException("posix_spawn does not report errors here");
    }
  }

  @Override
  public String name() {
    return "linux";
  }

  @Override
  public String reason() {
    return "posix_spawn and pidfd work here, through " + libc.name();
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case CASELESS_VARIABLES, TERMINALS -> false;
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
    long result = EventLoop.prepare();
    if (result < 0) {
      throw Errno.launchFailure((int) -result);
    }
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    if (Threads.onVirtualThread()) {
      return Launchers.start(this, stages);
    }
    if (launches.get() < 2 && launches.incrementAndGet() == 2) {
      libc.expectManyCalls();
    }
    List<LinuxProcess> started = new ArrayList<>(stages.size());
    try (Plumbing plumbing = new Plumbing(spawner)) {
      for (ProcessSpec stage : stages) {
        started.add(plumbing.start(stage));
      }
      return List.copyOf(started);
    } catch (LaunchException e) {
      Path program = stages.get(started.size()).program();
      throw (e.isInterpreterNotFound() ? ProgramFile.explainMissingInterpreter(program, e) : e)
          .atStage(started.size());
    } finally {
      if (started.size() < stages.size()) {
        Collections.reverse(started); // No stage may take a death for the end of its input.
        started.forEach(LinuxProcess::abort);
      }
    }
  }

  @Override
  public void awaitAny(@Nullable Pollable[] items, long nanos) throws IOException {
    try (Scratch scratch = Scratch.take(TIMESPEC_SIZE + items.length * POLLFD_SIZE)) {
      scratch.bytes.putLong(nanos / NANOS_A_SECOND).putLong(nanos % NANOS_A_SECOND);
      for (Pollable item : items) {
        Descriptor descriptor = (Descriptor) item;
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
