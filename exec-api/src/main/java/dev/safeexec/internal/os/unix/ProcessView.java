package dev.safeexec.internal.os.unix;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of system shows its processes. A method that cannot look throws, and never answers
 * that there is nothing. Where it takes {@code notBefore}, any look begun after that {@code
 * nanoTime} will do.
 */
interface ProcessView {
  /** Holds the view for the system that this JVM runs on. */
  final class Local {
    static final ProcessView VIEW =
        File.separatorChar == '\\'
            ? new HandleView()
            : "Linux".equals(System.getProperty("os.name")) ? new ProcView() : new PsView();

    private Local() {}
  }

  /**
   * A process that may have lost its parent, since its parent is now one that adopts orphans.
   *
   * @param marks the {@link RunMark}s of this JVM that it carries
   */
  record Orphan(ProcessHandle process, List<String> marks) {}

  /** Returns the process with that pid, or null if it has ended or is hidden. */
  @Nullable ProcessHandle running(long pid) throws IOException;

  /** Tells whether the system would keep it from this user, if a process had that pid. */
  default boolean mayHide(long pid) throws IOException {
    return false;
  }

  /** Tells whether it has certainly ended and been reaped. */
  default boolean isReaped(ProcessHandle process) throws IOException {
    return !process.isAlive();
  }

  /** Returns the pids of its children. Some may have ended. */
  List<Long> children(long pid, long notBefore) throws IOException;

  /** Returns the children of a child that has exited, on a system that remembers their parent. */
  default List<ProcessHandle> leftBy(Process exited) {
    return List.of();
  }

  /** Returns at least every orphan whose ancestor this JVM may be, or null if it has no way to. */
  default @Nullable List<Orphan> orphans(long notBefore) throws IOException {
    return null;
  }

  /** Returns the children of this JVM that carry a {@link RunMark}, if it can without a thread. */
  default List<ProcessHandle> ownChildrenWith(String mark) throws IOException {
    return List.of();
  }

  /** Tells whether it has detached itself from the session of this JVM. */
  default boolean isDaemon(long pid, long notBefore) throws IOException {
    return false;
  }
}
