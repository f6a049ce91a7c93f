package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ProcessTree;
import java.util.List;

/** A tree whose members have all ended. */
final class EmptyTree implements ProcessTree {
  @Override
  public List<Long> scan(long notBefore) {
    return List.of();
  }

  @Override
  public boolean terminate() {
    return true;
  }

  @Override
  public void kill() {}
}
