package dev.safeexec.internal.os.unix;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Processes as {@link ProcessHandle} alone shows them, which is all that there is on Windows. */
final class HandleView implements ProcessView {
  @Override
  public @Nullable ProcessHandle running(long pid) {
    return ProcessHandle.of(pid).orElse(null);
  }

  @Override
  public List<Long> children(long pid, long notBefore) {
    return ProcessHandle.of(pid).stream()
        .flatMap(ProcessHandle::children)
        .map(ProcessHandle::pid)
        .toList();
  }

  /** Windows gives the pid to nobody else while the {@link Process} holds its handle. */
  @Override
  public List<ProcessHandle> leftBy(Process exited) {
    return exited.children().toList();
  }
}
