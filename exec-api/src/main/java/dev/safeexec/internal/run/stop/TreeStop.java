package dev.safeexec.internal.run.stop;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.run.outcome.StopReport;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run's process trees: SIGTERM, the grace, SIGKILL, until a scan finds nobody. It goes in
 * steps, one thread at a time and outside the run's lock, so that looking through the process table
 * holds up nobody's I/O. A step that fails can be repeated.
 */
public final class TreeStop {
  private static final long AFTER_KILL = 2 * SECOND;

  /** How long to go on looking while the table cannot be read, which may be a passing shortage. */
  private static final long WHILE_BLIND = 500 * MILLISECOND;

  private static final long LONGEST_PAUSE = 50 * MILLISECOND;

  /** How a stop begins. */
  public enum Opening {
    /** With SIGTERM for the whole tree. */
    TERMINATE,
    /**
     * The children have been asked in their own way, and the rest follows once they have exited.
     */
    REQUESTED,
    /** It never signals, and only waits for the tree to end by itself. */
    WATCH
  }

  private final List<ProcessTree> trees = new ArrayList<>();
  private final List<ProcessTree> unasked;
  private final Opening opening;
  private final long grace;

  // Set by any thread.
  private volatile boolean forced;
  private volatile long lookAfter = System.nanoTime();

  private long killAt = NEVER;
  private long giveUpAt = NEVER;
  private long blindSince = NEVER;
  private long pause = MILLISECOND;
  private boolean foundAnybody;
  private boolean requestIgnored;
  private @Nullable StopReport report;

  /** Takes the trees in the order in which to signal them. */
  public TreeStop(List<ProcessTree> inOrder, Opening opening, long grace, long now) {
    for (ProcessTree tree : inOrder) {
      if (trees.isEmpty() || !trees.get(0).absorb(tree)) {
        trees.add(tree);
      }
    }
    this.opening = opening;
    this.grace = grace;
    unasked = new ArrayList<>(trees);
    killAt = opening == Opening.REQUESTED ? Times.after(now, grace) : NEVER;
  }

  public Opening opening() {
    return opening;
  }

  /** Gives up what is left of the grace. */
  public void force() {
    forced = true;
  }

  /** Says that a scan from before now will not do, since a child may have left something. */
  public void childrenExited() {
    lookAfter = System.nanoTime();
  }

  /**
   * Looks and signals once, and returns when to do so again.
   *
   * @param exited whether the children themselves were gone before this call
   */
  public long step(long now, boolean exited) {
    List<Long> alive = new ArrayList<>();
    String blindSpot = null;
    for (ProcessTree tree : trees) {
      alive.addAll(tree.scan(lookAfter));
      blindSpot = blindSpot == null ? tree.blindSpot() : blindSpot;
    }
    foundAnybody |= !alive.isEmpty();
    blindSince = blindSpot == null ? NEVER : Math.min(blindSince, now);
    boolean sure = blindSpot == null || now - blindSince >= WHILE_BLIND;
    boolean over = (exited && alive.isEmpty() && sure) || now >= giveUpAt;
    if (opening != Opening.WATCH) {
      signal(now, exited, over);
    }
    if (over) {
      report = new StopReport(alive, blindSpot, requestIgnored);
    }
    lookAfter = System.nanoTime();
    long next = now < killAt ? Math.min(now + pause, killAt) : now + pause;
    pause = Math.min(2 * pause, opening == Opening.WATCH ? 4 * LONGEST_PAUSE : LONGEST_PAUSE);
    return next;
  }

  private void signal(long now, boolean exited, boolean over) {
    if (forced) {
      killAt = Math.min(killAt, now);
    } else if (!over && !unasked.isEmpty() && (exited || opening == Opening.TERMINATE)) {
      for (Iterator<ProcessTree> each = unasked.iterator(); each.hasNext(); ) {
        if (each.next().terminate()) {
          each.remove();
        }
      }
      killAt = unasked.isEmpty() ? Math.min(killAt, Times.after(now, grace)) : killAt;
    }
    // Also at the end, for a member of the group that the scan could not see.
    if (over || now >= killAt) {
      requestIgnored |= opening == Opening.REQUESTED && !exited && !forced;
      for (ProcessTree tree : trees) {
        tree.kill();
      }
      giveUpAt = Math.min(giveUpAt, now + AFTER_KILL);
    }
  }

  /** Tells whether any scan found a live process. */
  public boolean foundAnybody() {
    return foundAnybody;
  }

  /** Returns how it went, or null while more steps are needed. */
  public @Nullable StopReport report() {
    return report;
  }
}
