package dev.safeexec.errorprone.findings;

import com.sun.source.tree.ExpressionTree;
import org.jspecify.annotations.Nullable;

/** Something that a fix can be built for. */
public sealed interface Repair {
  /** The string that is to be taken apart. */
  ExpressionTree text();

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
}
