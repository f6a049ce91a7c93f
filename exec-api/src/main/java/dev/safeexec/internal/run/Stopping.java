package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.ProcessTree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run's process trees: SIGTERM, the grace, SIGKILL. It works on the timer thread and outside
 * the run's lock, so that looking through the process table holds up nobody's I/O.
 */
final class Stopping {
  private static final long AFTER_KILL = 2 * SECOND;
  private static final long LONGEST_PAUSE = 50 * MILLISECOND;

  private final Run run;
  private final List<ProcessTree> trees = new ArrayList<>();
  private final long grace;

  /** Guarded by the run's lock. */
  private boolean exitsNoted;

  private volatile boolean forced;

  // Confined to the timer thread.
  private long killAt = NEVER;
  private final List<ProcessTree> unasked;
  private long giveUpAt = NEVER;
  private long pause = MILLISECOND;
  private boolean over;
  private @Nullable Alarm nextStep;

  /** Begins at once. The caller holds the run's lock. */
  Stopping(Run run) {
    this.run = run;
    long longest = 0;
    // Last stage first, or one could take the death of its producer for the end of its input.
    for (int i = run.stages.size() - 1; i >= 0; i--) {
      Stage stage = run.stages.get(i);
      ProcessTree tree = stage.process.tree(false);
      if (trees.isEmpty() || !trees.get(0).absorb(tree)) {
        trees.add(tree);
      }
      longest = Math.max(longest, stage.launch.killGrace);
    }
    grace = longest;
    unasked = new ArrayList<>(trees);
    var unused = stepAfter(0);
  }

  /** Looks again without delay once the children themselves are gone. */
  void noteExits(boolean allExited) {
    if (allExited && !exitsNoted) {
      exitsNoted = true;
      var unused = stepAfter(0);
    }
  }

  /** Gives up what is left of the grace. */
  void force() {
    forced = true;
    var unused = stepAfter(0);
  }

  private Alarm stepAfter(long nanos) {
    long due = System.nanoTime() + nanos;
    return Threads.schedule(() -> step(due), nanos);
  }

  private void step(long due) {
    if (nextStep != null) {
      nextStep.close();
    }
    if (over) {
      return;
    }
    // In this order: a child that exits after the scan may have left something that it missed.
    boolean exited = exited();
    List<Long> alive = new ArrayList<>();
    for (ProcessTree tree : trees) {
      alive.addAll(tree.scan(due));
    }
    long now = run.now();
    if (forced) {
      killAt = now;
    } else if (!unasked.isEmpty()) {
      unasked.removeIf(ProcessTree::terminate);
      killAt = unasked.isEmpty() ? Times.after(run.now(), grace) : NEVER;
    }
    over = (exited && alive.isEmpty()) || now >= giveUpAt;
    // Also at the end, for a member of the group that the scan could not see.
    if (over || now >= killAt) {
      trees.forEach(ProcessTree::kill);
      giveUpAt = Math.min(giveUpAt, now + AFTER_KILL);
    }
    if (over) {
      report(alive);
    } else {
      nextStep = stepAfter(now < killAt ? Math.min(pause, killAt - now) : pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE);
    }
  }

  private boolean exited() {
    run.lock.lock();
    try {
      return run.collectExits();
    } finally {
      run.lock.unlock();
    }
  }

  private void report(List<Long> survivors) {
    run.lock.lock();
    try {
      run.treeEnded(survivors);
    } finally {
      run.lock.unlock();
    }
  }
}
