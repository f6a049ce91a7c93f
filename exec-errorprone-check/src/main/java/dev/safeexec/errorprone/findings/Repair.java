package dev.safeexec.errorprone.findings;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.VariableTree;
import dev.safeexec.errorprone.values.Rule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that a fix can be built for. */
public sealed interface Repair {
  /** A string that is to be taken apart. */
  sealed interface Rewrite extends Repair {
    ExpressionTree text();
  }

  /**
   * The parameters of wrappers, which an annotation would declare to be scripts or command lines.
   */
  record Declare(List<VariableTree> parameters, Rule rule) implements Repair {
    Declare and(Declare other) {
      return new Declare(
          Stream.concat(parameters.stream(), other.parameters.stream()).distinct().toList(), rule);
    }
  }

  /**
   * The script of a POSIX shell.
   *
   * @param shell the shell's name, which becomes {@code $0}; null if the library supplies it
   * @param wrapped whether another program starts the shell
   */
  record Script(ExpressionTree text, @Nullable String shell, boolean wrapped) implements Rewrite {}

  /**
   * A command line that a call cuts into words.
   *
   * @param form the shape of the call that takes the words instead; see {@code sinks.txt}
   */
  record Line(ExpressionTree text, String form) implements Rewrite {}
}
