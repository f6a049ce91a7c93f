package dev.safeexec.internal.os.linux.spawn;

import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addchdir_np;
import static dev.safeexec.internal.os.linux.libc.Libc.Function.posix_spawn_file_actions_addclosefrom_np;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.tree.Marker;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.BusyFile;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts one process, on the thread and in the way that this C library calls for. */
public final class ChildStarter {
  private final Spawner spawner;
  private final Marker marker;

  /** Null where the C library can close all descriptors in the child. */
  private final @Nullable PrivateTable table;

  private final Launchers launchers;

  /** For a C library that cannot change the child's directory. These leave the JVM's for good. */
  private final @Nullable PrivateTable movingTable;

  private final Launchers movingLaunchers;

  /**
   * Sets it up, and checks that it works.
   *
   * @throws IOException if it cannot work here
   * @throws LaunchException if something is short
   */
  public ChildStarter(Libc libc, Environment environment, Marker marker)
      throws IOException, LaunchException {
    spawner = new Spawner(libc, environment);
    this.marker = marker;
    boolean moves = !libc.has(posix_spawn_file_actions_addchdir_np);
    table =
        moves || !libc.has(posix_spawn_file_actions_addclosefrom_np) ? new PrivateTable() : null;
    launchers = new Launchers(table);
    PrivateTable second = null;
    try {
      second = moves ? new PrivateTable() : null;
      movingTable = second;
      movingLaunchers = moves ? new Launchers(second) : launchers;
      probe();
    } catch (IOException | LaunchException | RuntimeException | Error e) {
      close(table);
      close(second);
      throw e;
    }
  }

  private static void close(@Nullable PrivateTable table) {
    if (table != null) {
      table.close();
    }
  }

  /** Starts a program that cannot exist. */
  private void probe() throws IOException, LaunchException {
    Path root = movingTable == null ? null : Path.of("/");
    Path program = Path.of("/dev/null/probe");
    ProcessSpec impossible =
        new ProcessSpec(
            program,
            List.of(OsString.of("probe")),
            null,
            Map.of(),
            root,
            List.of(),
            true,
            false,
            null,
            null,
            null,
            false);
    TreeRoot child = new TreeRoot(true);
    Streams none = Streams.of(Streams.INHERIT, Streams.INHERIT, Streams.INHERIT);
    int result;
    try (SpawnCall call = spawner.prepare(impossible)) {
      result = start(call, none, child, marker, false);
    } catch (LaunchException e) {
      if ("UNSUPPORTED".equals(e.reason())) {
        throw new IOException(e.getMessage(), e);
      }
      throw e;
    }
    if (result > 0) {
      // Under QEMU's user mode and WSL 1, a failed exec looks like a program that exits with 127.
      Wait.reap(result);
      child.reaped();
      throw new IOException("posix_spawn does not report errors here");
    }
    if (result == -Errno.EPERM && movingTable != null) {
      throw new IOException(
          "this C library cannot set a child's directory, and unshare is refused");
    }
    if (result == -Errno.EAGAIN || Errno.isShortage(result)) {
      throw Errno.launchFailure(-result);
    }
  }

  /** Tells whether every launch is made by a thread with its own descriptors. */
  public boolean usesPrivateTables() {
    return table != null;
  }

  /**
   * Starts a child with a mark, and tells the root of it.
   *
   * @param unattended whether the child may outlive the calling thread
   */
  public void start(ProcessSpec spec, Streams streams, TreeRoot root, boolean unattended)
      throws LaunchException {
    start(spec, streams, root, marker, unattended);
  }

  /** Starts a program of the library's own, which is in no run's tree. */
  public void startUnmarked(ProcessSpec spec, Streams streams, TreeRoot root)
      throws LaunchException {
    start(spec, streams, root, null, false);
  }

  private void start(
      ProcessSpec spec,
      Streams streams,
      TreeRoot root,
      @Nullable Marker marking,
      boolean unattended)
      throws LaunchException {
    int result;
    int attempt = 0;
    do {
      try (SpawnCall call = spawner.prepare(spec)) {
        result = start(call, streams, root, marking, unattended);
      }
    } while (result < 0 && BusyFile.retry(-result, attempt++));
    Errno.checkLaunch(result);
  }

  private int start(
      SpawnCall call, Streams streams, TreeRoot root, @Nullable Marker marking, boolean unattended)
      throws LaunchException {
    Launch launch =
        new Launch(call, table == null ? streams : PrivateTable.explicit(streams), root, marking);
    // The call blocks until exec, which a virtual thread must not.
    boolean handOver = table != null || unattended || Threads.onVirtualThread();
    if (handOver && (call.movesThread() ? movingLaunchers : launchers).run(launch)) {
      return launch.result();
    }
    // With no thread to be had, a launch from this one is better than none.
    return table == null ? launch.inSharedTable() : -Errno.EAGAIN;
  }

  /**
   * Starts a child under its confinement, which holds it while it gets its mark.
   *
   * @param held what else to do meanwhile
   */
  public void startConfined(
      Confinement confinement, Streams streams, TreeRoot root, Confinement.HeldChild held)
      throws LaunchException {
    long mark = marker.next();
    int result;
    int attempt = 0;
    do {
      try (SpawnCall call = spawner.prepare(confinement.spec())) {
        call.connect(streams);
        result =
            confinement.spawn(
                call,
                pid -> {
                  call.requireAllClosed(pid);
                  marker.fix(pid, mark);
                  held.adopt(pid);
                });
        if (result > 0) {
          root.started(result, mark);
        }
      }
    } while (result < 0 && BusyFile.retry(-result, attempt++));
    Errno.checkLaunch(result);
  }
}
