package dev.safeexec.errorprone;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Non-constant text in a place where a rule forbids it.
 *
 * @param site where the finding is shown
 * @param origin the non-constant expression
 * @param reader the shell, splitter or program that the text reaches
 * @param remedy the safe form
 * @param repair what a fix would rewrite, if the meaning is beyond doubt
 */
record Finding(
    Rule rule, Tree site, Tree origin, String reader, String remedy, @Nullable Repair repair) {

  /** Something that a fix can be built for. */
  sealed interface Repair {
    /** The string that is to be taken apart. */
    ExpressionTree text();
  }

  /**
   * The script of a POSIX shell.
   *
   * @param shell the shell's name, which becomes {@code $0}; null if the library supplies it
   * @param wrapped whether another program starts the shell
   */
  record Script(ExpressionTree text, @Nullable String shell, boolean wrapped) implements Repair {}

  /**
   * A command line that a call cuts into words.
   *
   * @param form the shape of the call that takes the words instead; see {@code sinks.txt}
   */
  record Line(ExpressionTree text, String form) implements Repair {}

  /** One finding for two at the same site. It can be repaired only if they agree on how. */
  Finding merge(Finding other) {
    return Objects.equals(repair, other.repair)
        ? this
        : new Finding(rule, site, origin, reader, remedy, null);
  }
}
