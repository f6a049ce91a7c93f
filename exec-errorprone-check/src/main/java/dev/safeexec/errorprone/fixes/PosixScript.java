package dev.safeexec.errorprone.fixes;

import com.google.common.collect.Iterables;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a POSIX shell script with values pasted into it, and writes it again with positional
 * parameters in their places. It refuses any construct in which that might change the meaning.
 */
final class PosixScript {
  private static final Set<String> KEYWORDS =
      Tables.words("if then else elif while until do ! { time");

  /** Commands that read their arguments as code, or that split them on purpose. */
  private static final Set<String> EVALUATORS =
      Tables.words(
          "eval trap alias let [[ for case select source . sed declare typeset local unset read set");

  /** Commands that no program of the same name replaces exactly. */
  private static final Set<String> BUILTINS =
      Tables.words(
          """
          : [ bg break builtin cd command continue dirs disown echo exec exit export fg getopts hash history jobs kill
          popd print printf pushd pwd readonly return shopt test times type ulimit umask unalias wait whence
          """);

  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*=.*");

  /** Here-documents, arithmetic, functions, and all that renumbers or counts the parameters. */
  private static final Pattern REFUSED =
      Pattern.compile(
          "`|<<|\\(\\(|\\(\\s*\\)|\\$'|\\$\\{?[@*#]|\\b(function|shift|getopts)\\b|\\bset\\s+(--|[^-+\\s])|[<>]&\\s*"
              + Text.HOLE
              + "|[$~\\\\]"
              + Text.HOLE
              + "|\\$\\{[^}]*"
              + Text.HOLE
              + "|\\$\\w+"
              + Text.HOLE
              + "|\\bfor\\s+\\w+\\s*(;|\\bdo\\b|\\n)");

  private static final Pattern PARAMETER = Pattern.compile("\\$\\{?(\\d{1,4})");

  /** The script with parameters for its values. */
  final List<StringPart> rewritten = new ArrayList<>();

  /** The values, in the order of their parameters. */
  final List<StringPart> values = new ArrayList<>();

  /** The values in which the shell would expand a pattern to file names. */
  final List<StringPart> expanded = new ArrayList<>();

  private final List<StringPart> input;
  private final int firstParameter;
  private final List<List<List<StringPart>>> commands = new ArrayList<>();
  private List<List<StringPart>> command = new ArrayList<>();
  private @Nullable List<StringPart> word;
  private boolean redirected;
  private boolean needsShell;
  private char quote;
  private int index;

  private PosixScript(List<StringPart> pieces, int firstParameter) {
    this.input = StringPart.characters(pieces);
    this.firstParameter = firstParameter;
  }

  /** Reads a script whose parameters from {@code firstParameter} on are free. */
  static Optional<PosixScript> read(List<StringPart> pieces, int firstParameter) {
    String shape = StringPart.shape(pieces);
    boolean taken =
        PARAMETER
            .matcher(shape)
            .results()
            .anyMatch(use -> Integer.parseInt(use.group(1)) >= firstParameter);
    PosixScript script = new PosixScript(pieces, firstParameter);
    boolean understood =
        !taken
            && !REFUSED.matcher(shape).find()
            && script.scan()
            && script.commands.stream().allMatch(PosixScript::holdsOnlyData);
    return understood ? Optional.of(script) : Optional.empty();
  }

  /** The words of the script, if it is one command that needs no shell. */
  Optional<List<List<StringPart>>> argv() {
    if (needsShell || commands.size() != 1) {
      return Optional.empty();
    }
    String program = StringPart.shape(commands.get(0).get(0));
    boolean builtin =
        BUILTINS.contains(program)
            || KEYWORDS.contains(program)
            || ASSIGNMENT.matcher(program).matches();
    return builtin ? Optional.empty() : Optional.of(commands.get(0));
  }

  private boolean scan() {
    for (; index < input.size(); index++) {
      StringPart piece = input.get(index);
      if (piece.variable()) {
        parameter(piece);
        continue;
      }
      rewritten.add(piece);
      if (!(quote == 0 ? unquoted(piece) : quoted(piece))) {
        return false;
      }
    }
    endCommand();
    return quote == 0;
  }

  private boolean quoted(StringPart piece) {
    char c = piece.character();
    if (c == quote) {
      quote = 0;
      return true;
    }
    extend(piece);
    if (quote == '"' && (c == '$' || c == '\\')) {
      needsShell = true;
      return c == '\\' ? escaped() : next() != '(';
    }
    return true;
  }

  private boolean unquoted(StringPart piece) {
    char c = piece.character();
    switch (c) {
      case ' ', '\t' -> endWord();
      case '\n' -> endCommand();
      case '|', '&', ';', '(', ')' -> {
        needsShell = true;
        if (!(c == '&' && redirected && word == null)) {
          endCommand();
        }
      }
      case '<', '>' -> {
        needsShell = true;
        endWord();
        redirected = true;
      }
      case '\'', '"' -> {
        quote = c;
        extend(StringPart.literal(""));
      }
      default -> {
        if (c == '#' && word == null) {
          return false;
        }
        needsShell |= "$\\*?[{~".indexOf(c) >= 0;
        extend(piece);
        // A value inside brackets or braces is part of a pattern.
        boolean pattern = (c == '[' || c == '{') && StringPart.anyVariable(untilSpace());
        return c == '\\' ? escaped() : !pattern;
      }
    }
    return true;
  }

  private List<StringPart> untilSpace() {
    return input.subList(index, input.size()).stream()
        .takeWhile(piece -> " ]}".indexOf(piece.character()) < 0)
        .toList();
  }

  private boolean escaped() {
    if (++index == input.size()) {
      return false;
    }
    rewritten.add(input.get(index));
    extend(input.get(index));
    return true;
  }

  private char next() {
    return index + 1 < input.size() ? input.get(index + 1).character() : ' ';
  }

  private void parameter(StringPart value) {
    if (quote == 0
        && !FilePatterns.isMatchedByProgram(
            command.stream().map(each -> StringPart.shape(each)).toList())) {
      expanded.add(value);
    }
    extend(value);
    int known =
        Iterables.indexOf(
            values,
            other ->
                other.tree() == value.tree()
                    || (Syntax.local(other.tree()) != null
                        && Syntax.local(other.tree()) == Syntax.local(value.tree())));
    if (known < 0) {
      values.add(value);
    }
    int number = firstParameter + (known < 0 ? values.size() - 1 : known);
    boolean braces = number > 9 || (quote == '"' && next() != '"' && next() != ' ');
    String parameter = braces ? "${" + number + "}" : "$" + number;
    if (quote != '\'') {
      rewritten.add(StringPart.literal(quote == 0 ? '"' + parameter + '"' : parameter));
      return;
    }
    // Step out of the single quotes, without leaving an empty pair on either side.
    boolean justOpened = "'".equals(rewritten.get(rewritten.size() - 1).text());
    if (justOpened) {
      rewritten.remove(rewritten.size() - 1);
    }
    rewritten.add(StringPart.literal((justOpened ? "\"" : "'\"") + parameter + '"'));
    if (next() == '\'') {
      index++;
      quote = 0;
    } else {
      rewritten.add(StringPart.literal("'"));
    }
  }

  private void extend(StringPart piece) {
    if (word == null) {
      word = new ArrayList<>();
    }
    if (!piece.shape().isEmpty()) {
      word.add(piece);
    }
  }

  private void endWord() {
    if (word != null) {
      if (!redirected) {
        command.add(word);
      }
      redirected = false;
    }
    word = null;
  }

  private void endCommand() {
    endWord();
    redirected = false;
    if (!command.isEmpty()) {
      commands.add(command);
    }
    command = new ArrayList<>();
  }

  private static boolean holdsOnlyData(List<List<StringPart>> command) {
    List<List<StringPart>> words =
        command.stream()
            .dropWhile(word ->
                KEYWORDS.contains(StringPart.shape(word))
                    || ASSIGNMENT.matcher(StringPart.shape(word)).matches())
            .toList();
    if (words.stream().noneMatch(StringPart::anyVariable)) {
      return true;
    }
    String program = StringPart.shape(words.get(0));
    return !EVALUATORS.contains(program) && !program.contains("$") && StringPart.areData(words);
  }
}
