package dev.safeexec.errorprone;

import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the names and constants that a unit uses, whether it could hold a finding. Most
 * units could not, and are never interpreted.
 */
final class Clues {
  private final Analysis analysis;

  /** Something that is enough by itself. */
  private boolean certain;

  private boolean argvSink;
  private boolean program;
  private boolean option;

  /** Words that no constant in this unit shows: those of a split, or of another unit's field. */
  private boolean hiddenWords;

  Clues(Analysis analysis) {
    this.analysis = analysis;
  }

  boolean suggestCommands() {
    return certain || (argvSink && (program || hiddenWords)) || (program && option);
  }

  void method(MethodSymbol method) {
    if (suggestCommands()) {
      return;
    }
    Clue clue = analysis.clues.computeIfAbsent(method, this::clueOf);
    certain = clue == Clue.TAKES_STRING;
    argvSink |= clue == Clue.TAKES_WORDS;
    hiddenWords |= clue == Clue.SPLITS;
  }

  /** What a call to a method suggests. */
  enum Clue {
    TAKES_STRING,
    TAKES_WORDS,
    SPLITS,
    NOTHING
  }

  private Clue clueOf(MethodSymbol method) {
    Sinks.Match match = analysis.sink(method);
    if (match != null) {
      Sinks.Input input = match.sink().input();
      return input == Sinks.Input.LINE || input == Sinks.Input.SCRIPT
          ? Clue.TAKES_STRING
          : Clue.TAKES_WORDS;
    }
    if (!analysis.wrappers.parameters(method).isEmpty()) {
      return Clue.TAKES_STRING;
    }
    boolean splits =
        method.name.toString().startsWith("split")
            || method.owner.name.contentEquals("StringTokenizer");
    return splits ? Clue.SPLITS : Clue.NOTHING;
  }

  void field(VarSymbol field, @Nullable Symbol user) {
    Object constant = field.getConstValue();
    if (constant != null) {
      constant(constant);
    } else if (field.isStatic()
        && (analysis.kinds.isString(field.type) || analysis.kinds.isStrings(field.type))) {
      hiddenWords |= !Objects.equals(field.outermostClass(), user) && !Kinds.isLibrary(field);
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
