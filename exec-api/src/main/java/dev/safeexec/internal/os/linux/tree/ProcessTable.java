package dev.safeexec.internal.os.linux.tree;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.LaunchException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine's children, and the censuses that find their descendants. It is thread-safe. */
public final class ProcessTable {
  private final Marker marker = new Marker();

  @GuardedBy("this")
  private final ProcFs proc = new ProcFs();

  @GuardedBy("this")
  private final Set<TreeRoot> roots = new HashSet<>();

  /** Shared, so that stopping many trees at once does not list every process for each. */
  @GuardedBy("this")
  private @Nullable Census latest;

  public Marker marker() {
    return marker;
  }

  /** Adds a child that is about to start. {@link #remove} is owed, even if this fails. */
  public synchronized void add(TreeRoot root) throws LaunchException {
    roots.add(root);
    proc.open();
  }

  /** Forgets a child and its tree. It may be repeated. */
  public synchronized void remove(TreeRoot root) {
    roots.remove(root);
    if (roots.isEmpty()) {
      latest = null;
      proc.close();
    }
  }

  /** Returns a new view of a child's tree. */
  public MarkedTree tree(TreeRoot root, boolean sparingDaemons) {
    return new MarkedTree(this, root, sparingDaemons);
  }

  /** Tells whether a process catches or ignores a signal. */
  public boolean handles(int pid, int signal) {
    Stat stat = stat(pid);
    return stat != null && stat.handles(signal);
  }

  /** Tells whether a process is a zombie. */
  public static boolean isZombie(int pid) {
    Stat stat = Stat.read(pid);
    return stat != null && stat.isDead();
  }

  /** Tells whether a process is running, or in a wait that cannot be interrupted. */
  public static boolean isBusy(int pid) {
    Stat stat = Stat.read(pid);
    return stat != null && stat.isBusy();
  }

  /** Returns a census that covers the tree, and began no earlier than that {@code nanoTime}. */
  synchronized Census census(TreeRoot root, long notBefore) {
    boolean fresh = latest != null && latest.takenAt - notBefore >= 0;
    if (latest == null || !fresh || !latest.covers(root)) {
      // When several trees ask at once, one look at everything serves them all.
      latest = Census.take(proc, marker, roots, root, fresh);
    }
    return latest;
  }

  synchronized @Nullable Stat stat(int pid) {
    return proc.stat(pid);
  }

  synchronized boolean mayHold(int pid, String target) {
    return proc.mayHold(pid, target);
  }
}
