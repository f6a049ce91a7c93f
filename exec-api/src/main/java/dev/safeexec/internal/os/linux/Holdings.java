package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import dev.safeexec.internal.os.linux.tree.ProcessTable;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.SharedTerminal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that the JVM holds for one child. {@link Plumbing} fills it in as the launch proceeds, so
 * that a launch can be undone from any point. Every step of letting go may be repeated, because any
 * may run out of memory.
 */
final class Holdings {
  final ProcessTable table;
  final TreeRoot root;
  final Lifeline lifeline;

  @Nullable InputEnd stdin;
  @Nullable OutputEnd stdout;
  @Nullable OutputEnd stderr;
  @Nullable Terminal terminal;
  @Nullable StagePipe fromPreviousStage;
  @Nullable StagePipe toNextStage;

  /** Readable once the child has exited. */
  @Nullable Descriptor exitNotice;

  @Nullable Confinement confinement;
  @Nullable Suspension suspension;
  SharedTerminal.@Nullable Loan jvmTerminal;

  Holdings(ProcessTable table, ProcessSpec spec) {
    this.table = table;
    root = new TreeRoot(spec.ownSession());
    lifeline = new Lifeline(spec.ownSession());
  }

  /** Lets go of what only a running child needs. */
  void childExited() {
    if (fromPreviousStage != null) {
      fromPreviousStage.readerExited();
    }
    if (terminal != null) {
      terminal.close();
    }
  }

  /**
   * Frees all but the streams, and reaps the child.
   *
   * @param exit how it ended, or null if it never ran
   */
  void release(@Nullable Exit exit) {
    childExited();
    if (confinement != null) {
      confinement.release();
    }
    lifeline.cut();
    if (exitNotice != null) {
      exitNotice.close();
    }
    if (suspension != null) {
      suspension.remove(root);
    }
    table.remove(root);
    if (root.holdsPid()) {
      Wait.reapIfExited(root.pid());
      root.reaped();
    }
    if (jvmTerminal != null) {
      boolean endedWell = (exit == null || exit.code() == 0) && !root.wasSignalled();
      jvmTerminal.end(endedWell, exit != null && "INT".equals(exit.signal()));
    }
  }

  /** Undoes a launch that cannot go on. */
  void abort() {
    if (root.holdsPid()) {
      table.tree(root, false).killAll();
      if (Syscall.KILL.call(root.pid(), Signals.KILL) == 0) {
        Wait.untilExit(root.pid());
      }
    }
    release(null);
    if (toNextStage != null) {
      toNextStage.close();
    }
    for (Descriptor stream : Arrays.asList(stdin, stdout, stderr)) {
      if (stream != null) {
        stream.close();
      }
    }
  }
}
