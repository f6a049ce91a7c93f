package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.sandbox.JvmPeak;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A started child. It stays a zombie until released, which reserves its pid. */
final class LinuxProcess implements OsProcess, ConfinedTree {
  private static final Set<String> SUSPENDING = Set.of("TSTP", "TTIN", "TTOU");

  private final Holdings held;
  private final TreeRoot root;
  private final boolean ownSession;
  private Wait.@Nullable Status status;

  LinuxProcess(Holdings held, boolean ownSession) {
    this.held = held;
    this.ownSession = ownSession;
    root = held.root;
  }

  Descriptor exitNotice() {
    return Objects.requireNonNull(held.exitNotice);
  }

  @Override
  public void watch(Runnable ready) throws IOException {
    exitNotice().watch(ready);
  }

  @Override
  public long pid() {
    return root.pid();
  }

  @Override
  public @Nullable WriteEnd stdin() {
    return held.stdin;
  }

  @Override
  public @Nullable ReadEnd stdout() {
    return held.stdout;
  }

  @Override
  public @Nullable ReadEnd stderr() {
    return held.stderr;
  }

  @Override
  public @Nullable Exit exit() {
    if (status == null) {
      status = Wait.peek(root.pid());
    }
    if (status == null) {
      return null;
    }
    if (status.exit().lost()) {
      root.reaped();
    }
    held.childExited();
    return status.exit();
  }

  @Override
  public boolean readerHadLeft() {
    return held.toNextStage != null && held.toNextStage.readerLeftFirst();
  }

  @Override
  public void signal(String name) throws IOException {
    int number = Signals.number(name);
    if (ownSession && SUSPENDING.contains(name) && !held.table.handles(root.pid(), number)) {
      // The kernel drops these where no shell could continue the process.
      number = Signals.STOP;
    }
    if (root.holdsPid()) {
      Errno.check(Syscall.KILL.call(root.pid(), number), "kill");
    }
  }

  @Override
  public void resize(TerminalSize size) throws IOException {
    if (held.terminal == null) {
      OsProcess.super.resize(size);
    } else {
      held.terminal.resize(size);
    }
  }

  @Override
  public ProcessTree tree(boolean sparingDaemons) {
    if (held.confinement != null && held.confinement.isSurelyEmpty()) {
      return new EmptyTree();
    }
    return held.table.tree(root, sparingDaemons);
  }

  @Override
  public boolean onlyDaemonsHoldStdout() {
    OutputEnd stdout = held.stdout;
    if (stdout == null || stdout.isClosed()) {
      return false;
    }
    String target =
        held.terminal != null
            ? held.terminal.device()
            : Descriptors.readLink(Descriptors.AT_FDCWD, "/proc/self/fd/" + stdout.fd);
    return target != null && !held.table.tree(root, true).mayHold(target);
  }

  @Override
  public @Nullable ResourceUse resourceUse() {
    ResourceUse waited = status == null ? null : status.use();
    if (held.confinement != null) {
      return held.confinement.resourceUse(waited);
    }
    return waited == null ? null : JvmPeak.removeFrom(waited);
  }

  @Override
  public @Nullable PassedLimit passedLimit() {
    return held.confinement == null || status == null
        ? null
        : held.confinement.passedLimit(status.exit(), status.use());
  }

  @Override
  public void release() {
    held.release(status == null ? null : status.exit());
  }

  @Override
  public Watched adopt(int fd) {
    return new Descriptor(fd, Descriptors.POLLIN);
  }

  @Override
  public List<Long> livePids() {
    return tree(false).scan(System.nanoTime());
  }

  @Override
  public void kill() {
    held.table.tree(root, false).killAll();
  }
}
