package dev.safeexec.internal.os.linux;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.tree.MarkedTree;
import dev.safeexec.internal.os.linux.tree.ProcessTable;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.SignalHook;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Passes Ctrl-Z on. The terminal suspends only the JVM's group, and children have sessions of their
 * own. So while there are any, the JVM catches the signal, stops their trees, suspends itself, and
 * continues them when it is continued. Only a JVM that has a terminal makes one of these.
 */
final class Suspension implements Runnable {
  /** The time that Ctrl-Z gives launches under way, so that their children pause too. */
  private static final long PATIENCE = 200 * MILLISECOND;

  private final ProcessTable table;
  private final SignalHook hook = new SignalHook("TSTP", this);

  // Guarded by this, which is held from the first SIGSTOP to the last SIGCONT.
  private final Set<TreeRoot> roots = new HashSet<>();

  /** Ctrl-Z pressed twice suspends once. */
  private final AtomicBoolean suspending = new AtomicBoolean();

  Suspension(ProcessTable table) {
    this.table = table;
  }

  /** Adds a child that is about to start. {@link #remove} is owed, even if this fails. */
  synchronized void add(TreeRoot root) {
    roots.add(root);
    if (roots.size() == 1 && Dispositions.isDefault(Signals.TSTP)) {
      hook.install();
    }
  }

  /** Forgets a child. It may be repeated. */
  synchronized void remove(TreeRoot root) {
    roots.remove(root);
    if (roots.isEmpty()) {
      hook.remove();
    }
  }

  @Override
  public void run() {
    if (suspending.compareAndSet(false, true)) {
      try {
        suspend();
      } finally {
        suspending.set(false);
      }
    }
  }

  private synchronized void suspend() {
    long start = System.nanoTime();
    List<MarkedTree> trees = new ArrayList<>();
    for (TreeRoot root : roots) {
      while (root.pid() == 0 && System.nanoTime() - start < PATIENCE) {
        LockSupport.parkNanos(MILLISECOND);
      }
      if (root.pid() != 0) {
        trees.add(table.tree(root, false));
      }
    }
    try {
      MarkedTree.pause(trees);
      Dispositions.raiseUnhandled(Signals.TSTP);
    } finally {
      Shortages.outlast(() -> MarkedTree.resume(trees));
    }
  }
}
