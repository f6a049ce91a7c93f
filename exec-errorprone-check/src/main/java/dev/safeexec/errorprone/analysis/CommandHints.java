package dev.safeexec.errorprone.analysis;

import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.sinks.TypeKinds;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the names and constants that a unit uses, whether it could hold a finding. Most
 * units could not, and are never interpreted.
 */
final class CommandHints {
  private final Analysis analysis;

  /** Something that is enough by itself. */
  private boolean certain;

  private boolean argvSink;
  private boolean program;
  private boolean option;

  /** Words that no constant in this unit shows: those of a split, or of another unit's field. */
  private boolean hiddenWords;

  CommandHints(Analysis analysis) {
    this.analysis = analysis;
  }

  boolean suggestCommands() {
    return certain || (argvSink && (program || hiddenWords)) || (program && option);
  }

  void method(MethodSymbol method) {
    if (suggestCommands()) {
      return;
    }
    Hint clue = analysis.clues.computeIfAbsent(method, this::clueOf);
    certain = clue == Hint.TAKES_STRING;
    argvSink |= clue == Hint.TAKES_WORDS;
    hiddenWords |= clue == Hint.SPLITS;
  }

  /** What a call to a method suggests. */
  enum Hint {
    TAKES_STRING,
    TAKES_WORDS,
    SPLITS,
    NOTHING
  }

  private Hint clueOf(MethodSymbol method) {
    SinkTable.Match match = analysis.sink(method);
    if (match != null) {
      SinkTable.Input input = match.sink().input();
      return input == SinkTable.Input.LINE || input == SinkTable.Input.SCRIPT
          ? Hint.TAKES_STRING
          : Hint.TAKES_WORDS;
    }
    if (!analysis.wrappers.parameters(method).isEmpty()) {
      return Hint.TAKES_STRING;
    }
    boolean splits =
        method.name.toString().startsWith("split")
            || method.owner.name.contentEquals("StringTokenizer");
    return splits ? Hint.SPLITS : Hint.NOTHING;
  }

  void field(VarSymbol field, @Nullable Symbol user) {
    Object constant = field.getConstValue();
    if (constant != null) {
      constant(constant);
    } else if (field.isStatic()
        && (analysis.kinds.isString(field.type) || analysis.kinds.isStrings(field.type))) {
      hiddenWords |= !Objects.equals(field.outermostClass(), user) && !TypeKinds.isLibrary(field);
    }
  }

  void constant(@Nullable Object constant) {
    if (!(constant instanceof String text) || text.isEmpty() || suggestCommands()) {
      return;
    }
    char first = text.charAt(0);
    option |= text.length() > 1 && (first == '-' || first == '/') && text.charAt(1) != ' ';
    int space = text.indexOf(' ');
    Program named = Program.find(space < 0 ? text : text.substring(0, space));
    if (named == null && space > 0 && text.indexOf('\\') > 0) {
      named = Program.find(text);
    }
    if (named != null && !named.has("harmless")) {
      program = true;
      // These make a list of strings a command without the help of an option.
      certain =
          named.has("sub")
              || named.operands() == Program.Operands.LINE
              || named.operands() == Program.Operands.SCRIPT;
      option |= text.contains(" -") || text.contains(" /");
    }
    program |= text.equals("SHELL") || text.equalsIgnoreCase("ComSpec");
  }
}
