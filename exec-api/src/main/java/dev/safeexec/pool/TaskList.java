package dev.safeexec.pool;

import org.jspecify.annotations.Nullable;

/**
 * Tasks in order, linked through fields of their own. Unlike the JDK's queues it never allocates,
 * so a full heap cannot make it lose a task, and it removes a cancelled one in constant time. A
 * task is in one such list at most. It is not thread-safe.
 */
final class TaskList {
  private @Nullable TaskFuture<?> first;
  private @Nullable TaskFuture<?> last;
  private int size;

  int size() {
    return size;
  }

  @Nullable TaskFuture<?> first() {
    return first;
  }

  void addFirst(TaskFuture<?> task) {
    link(null, task, first);
  }

  void addLast(TaskFuture<?> task) {
    link(last, task, null);
  }

  private void link(
      @Nullable TaskFuture<?> before, TaskFuture<?> task, @Nullable TaskFuture<?> after) {
    join(before, task);
    join(task, after);
    task.listed = true;
    size++;
  }

  /** Removes a task that is {@link TaskFuture#listed}. */
  void remove(TaskFuture<?> task) {
    join(task.previous, task.next);
    task.previous = null;
    task.next = null;
    task.listed = false;
    size--;
  }

  private void join(@Nullable TaskFuture<?> before, @Nullable TaskFuture<?> after) {
    if (before == null) {
      first = after;
    } else {
      before.next = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.previous = before;
    }
  }
}
