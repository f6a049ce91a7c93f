package dev.safeexec.errorprone.fixes;

import com.google.errorprone.VisitorState;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.values.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a string as the source spells it.
 *
 * @param text the characters, if they are known
 * @param tree the expression, unless the piece is a literal
 * @param variable whether it is text from elsewhere, and not a constant, a number or the like
 */
record StringPart(@Nullable String text, @Nullable ExpressionTree tree, boolean variable) {

  static StringPart literal(String text) {
    return new StringPart(text, null, false);
  }

  /** The pieces with each literal cut into single characters. */
  static List<StringPart> characters(List<StringPart> pieces) {
    List<StringPart> all = new ArrayList<>();
    for (StringPart piece : pieces) {
      if (piece.tree == null) {
        piece.shape().chars().forEach(c -> all.add(literal(String.valueOf((char) c))));
      } else {
        all.add(piece);
      }
    }
    return all;
  }

  /** The character that this is, or a hole if it is an expression. */
  char character() {
    return tree == null ? shape().charAt(0) : Text.HOLE;
  }

  String shape() {
    return text != null ? text : String.valueOf(Text.HOLE);
  }

  static String shape(List<StringPart> pieces) {
    return pieces.stream().map(StringPart::shape).collect(Collectors.joining());
  }

  static boolean anyVariable(List<StringPart> pieces) {
    return pieces.stream().anyMatch(StringPart::variable);
  }

  /** Whether each variable in a command is plain data, and not a program or a script. */
  static boolean areData(List<List<StringPart>> words) {
    List<ParserState> positions = List.of(ParserState.START);
    for (List<StringPart> word : words) {
      String shape = shape(word);
      if (anyVariable(word)
          && positions.stream()
              .anyMatch(at ->
                  at.takesAsScript(shape)
                      || (at.takesAsProgram(shape) && !shape.matches("(?s).*/[\\w.-]+")))) {
        return false;
      }
      positions = positions.stream().flatMap(at -> at.after(shape).stream()).distinct().toList();
    }
    return true;
  }

  /** A Java expression of type {@code String} for some pieces. */
  static String source(List<StringPart> pieces, VisitorState state) {
    List<String> operands = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    for (StringPart piece : pieces) {
      if (piece.tree == null) {
        literal.append(piece.text);
        continue;
      }
      if (!literal.isEmpty()) {
        operands.add(quote(literal));
        literal.setLength(0);
      }
      String source = state.getSourceForNode(piece.tree);
      boolean string =
          ASTHelpers.isSameType(
              ASTHelpers.getType(piece.tree), state.getSymtab().stringType, state);
      if (operands.isEmpty() && !string) {
        operands.add("String.valueOf(" + source + ")");
      } else {
        operands.add(
            pieces.size() > 1 && ASTHelpers.requiresParentheses(piece.tree, state)
                ? "(" + source + ")"
                : source);
      }
    }
    if (!literal.isEmpty() || operands.isEmpty()) {
      operands.add(quote(literal));
    }
    return String.join(" + ", operands);
  }

  static String sources(List<List<StringPart>> words, VisitorState state) {
    return words.stream().map(word -> source(word, state)).collect(Collectors.joining(", "));
  }

  /** A string literal. Unlike the compiler's, it leaves apostrophes and other scripts readable. */
  private static String quote(CharSequence text) {
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\"\\\n\r\t".indexOf(c);
      if (escape >= 0) {
        literal.append('\\').append("\"\\nrt".charAt(escape));
      } else {
        literal.append(c < ' ' ? String.format("\\%03o", (int) c) : String.valueOf(c));
      }
    }
    return literal.append('"').toString();
  }
}
