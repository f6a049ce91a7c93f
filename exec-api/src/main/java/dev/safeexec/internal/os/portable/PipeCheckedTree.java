package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.os.ProcessTree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks a tree against its pipes. An orphan that has shed its mark cannot be found, but while it
 * holds a pipe open, the tree is known not to be empty.
 */
final class PipeCheckedTree implements ProcessTree {
  private final ProcessTree tree;
  private final List<OutputPump> pipes = new ArrayList<>();
  private boolean heldByUnknown;

  PipeCheckedTree(ProcessTree tree, @Nullable OutputPump stdout, @Nullable OutputPump stderr) {
    this.tree = tree;
    if (stdout != null) {
      pipes.add(stdout);
    }
    if (stderr != null) {
      pipes.add(stderr);
    }
  }

  @Override
  public boolean absorb(ProcessTree other) {
    if (other instanceof PipeCheckedTree checked && tree.absorb(checked.tree)) {
      pipes.addAll(checked.pipes);
      return true;
    }
    return false;
  }

  @Override
  public List<Long> scan(long notBefore) {
    List<Long> alive = tree.scan(notBefore);
    heldByUnknown = alive.isEmpty() && pipes.stream().anyMatch(OutputPump::isHeldOpen);
    return alive;
  }

  @Override
  public boolean terminate() {
    return tree.terminate();
  }

  @Override
  public void kill() {
    tree.kill();
  }

  @Override
  public @Nullable String blindSpot() {
    String known = tree.blindSpot();
    return known == null && heldByUnknown
        ? "a process that could not be traced to it still holds its output"
        : known;
  }
}
