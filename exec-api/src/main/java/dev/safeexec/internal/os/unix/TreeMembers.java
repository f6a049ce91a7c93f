package dev.safeexec.internal.os.unix;

import dev.safeexec.internal.os.unix.ProcessView.Orphan;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is in a process tree. A process joins through its link to a parent that is a member, or, once
 * it has lost its parent, through its {@link RunMark}. It stays until it is seen to have ended.
 */
final class TreeMembers {
  private final ProcessView view;
  private final boolean sparingDaemons;
  private final List<Process> children = new ArrayList<>();
  private final Set<String> marks = new HashSet<>();

  /** The pids that the tree began with. They are never spared as daemons. */
  private final Set<Long> roots = new HashSet<>();

  /** Parents come first, so that none lives to start its next command when its child dies. */
  private Set<ProcessHandle> visible = new LinkedHashSet<>();

  /** Members that the system hides, such as a setuid program under {@code hidepid}. */
  private Set<Long> hidden = Set.of();

  /** The parent that each member was last found under. */
  private Map<Long, Long> parents = Map.of();

  private @Nullable String lastFailure;
  private @Nullable String everHidden;

  TreeMembers(ProcessView view, boolean sparingDaemons) {
    this.view = view;
    this.sparingDaemons = sparingDaemons;
  }

  /** Adds a child of this JVM, with the mark that its environment was given, if any. */
  void addRoot(Process child, @Nullable String mark) {
    roots.add(child.pid());
    visible.add(child.toHandle());
    children.add(child);
    if (mark != null) {
      marks.add(mark);
    }
  }

  /** Adds the child of this JVM that has the mark, when there is no {@link Process} for it. */
  void addLostRoot(String mark) {
    marks.add(mark);
    try {
      visible.addAll(view.ownChildrenWith(mark));
    } catch (IOException e) {
      lastFailure = "its process could not be looked up (" + e.getMessage() + ")";
    }
  }

  /** Takes in the other's roots, and returns whether it could. */
  boolean absorb(TreeMembers other) {
    if (other.sparingDaemons != sparingDaemons) {
      return false;
    }
    roots.addAll(other.roots);
    visible.addAll(other.visible);
    children.addAll(other.children);
    marks.addAll(other.marks);
    return true;
  }

  Set<ProcessHandle> visible() {
    return visible;
  }

  Set<Long> hidden() {
    return hidden;
  }

  boolean isEmpty() {
    return visible.isEmpty() && hidden.isEmpty();
  }

  /** Of these members, returns those whose parent is not among them. */
  List<ProcessHandle> eldest(Collection<ProcessHandle> members) {
    Set<Long> pids = new HashSet<>();
    members.forEach(member -> pids.add(member.pid()));
    return members.stream().filter(member -> !pids.contains(parents.get(member.pid()))).toList();
  }

  /** Tells whether the last look failed, so that the members are those of an earlier one. */
  boolean lookFailed() {
    return lastFailure != null;
  }

  @Nullable String blindSpot() {
    return lastFailure != null ? lastFailure : everHidden;
  }

  /** Brings the members up to date. Seeking orphans costs more than following links does. */
  void look(long notBefore, boolean seekOrphans) {
    lastFailure = null;
    try {
      new Walk(notBefore).run(seekOrphans);
    } catch (IOException | RuntimeException e) {
      // The JDK throws an unchecked exception when it cannot list processes.
      if (SpareDescriptors.spend()) {
        look(notBefore, seekOrphans);
      } else {
        lastFailure = "its processes could not be looked up (" + e.getMessage() + ")";
      }
    }
  }

  /** One pass over the tree, which changes nothing unless it gets through. */
  private final class Walk {
    private final long notBefore;
    private final Set<ProcessHandle> found = new LinkedHashSet<>();
    private final Set<Long> foundHidden = new LinkedHashSet<>();
    private final Map<Long, Long> foundParents = new HashMap<>();

    Walk(long notBefore) {
      this.notBefore = notBefore;
    }

    void run(boolean seekOrphans) throws IOException {
      for (ProcessHandle member : visible) {
        visitIfUnchanged(member);
      }
      for (Process child : children) {
        if (child.isAlive()) {
          visit(child.pid());
        } else {
          for (ProcessHandle leftover : view.leftBy(child)) {
            visitIfUnchanged(leftover);
          }
        }
      }
      if (!marks.isEmpty() && (seekOrphans || (found.isEmpty() && foundHidden.isEmpty()))) {
        // A member may have forked and ended since notBefore, so an older list would not do.
        List<Orphan> orphans = view.orphans(System.nanoTime());
        for (Orphan orphan : Objects.requireNonNullElse(orphans, List.<Orphan>of())) {
          if (!Collections.disjoint(orphan.marks(), marks)) {
            visitIfUnchanged(orphan.process());
          }
        }
      }
      // Seen once, it may only have been reaped at that moment.
      for (long pid : foundHidden) {
        if (hidden.contains(pid)) {
          everHidden = "/proc hides process " + pid + " (hidepid), and may hide what it started";
        }
      }
      visible = found;
      hidden = foundHidden;
      parents = foundParents;
    }

    /** Its pid may have gone to a stranger. */
    private void visitIfUnchanged(ProcessHandle process) throws IOException {
      if (!found.contains(process) && process.equals(view.running(process.pid()))) {
        visit(process.pid());
      }
    }

    private void visit(long top) throws IOException {
      Deque<Long> queue = new ArrayDeque<>(List.of(top));
      for (Long pid; (pid = queue.poll()) != null; ) {
        if (admit(pid)) {
          for (long child : view.children(pid, notBefore)) {
            foundParents.put(child, pid);
            queue.add(child);
          }
        }
      }
    }

    /** Returns whether it is a member that this walk had not met. */
    private boolean admit(long pid) throws IOException {
      ProcessHandle process = view.running(pid);
      if (process == null) {
        return view.mayHide(pid) && foundHidden.add(pid);
      }
      boolean spared = sparingDaemons && !roots.contains(pid) && view.isDaemon(pid, notBefore);
      return !spared && found.add(process);
    }
  }
}
