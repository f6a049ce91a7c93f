package dev.safeexec.errorprone.programs;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Text;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a program's own parser stands after some words of an argv.
 *
 * @param operands how many of the operands to be skipped have passed
 * @param entrypoint the program that a container was told to run
 */
public record ParserState(
    Mode mode,
    @Nullable Program program,
    int operands,
    Set<Seen> seen,
    @Nullable Program entrypoint) {

  /** What the next word is. */
  public enum Mode {
    PROGRAM,
    /** An option or an operand. */
    OPTIONS,
    VALUE,
    /** The first of two values. */
    PAIR,
    SCRIPT,
    ENTRYPOINT,
    /** Part of a script, as are all the words after it. */
    REST,
    /** Data, as are all the words after it. */
    DATA,
    /** An argument of an unknown program, which may be a wrapper that goes on to name a shell. */
    UNKNOWN,
    /** The same, straight after an option, where a shell's name would be only a value. */
    UNKNOWN_VALUE
  }

  /** What the words so far have settled. */
  public enum Seen {
    /** A constant option or subcommand: evidence that this list of strings is a command. */
    SYNTAX,
    END_OF_OPTIONS,
    /** The first operand is the script, as after {@code sh -c}. */
    SCRIPT_FLAG,
    /** The script has been given, so standard input is data. */
    SCRIPT,
    /** The script comes from standard input whatever follows. */
    STDIN,
    ARGUMENT,
    /** An unknown word was taken for an option, which is the less likely reading. */
    GUESS,
    /** A safe-exec policy checks the options. */
    POLICY,
    /** The program was named by the arguments of another. */
    WRAPPED
  }

  /** Not a word, but the mark that a policy was attached to the command. */
  public static final String POLICY_MARK = "\0policy";

  public static final ParserState START = new ParserState(Mode.PROGRAM, null, 0, Set.of(), null);

  /** The position after a word that has this shape. It may be in doubt. */
  public List<ParserState> after(String word) {
    if (word.equals(POLICY_MARK)) {
      return List.of(and(Seen.POLICY));
    }
    if (program == null) {
      return List.of(mode == Mode.PROGRAM ? enter(word) : searchOn(word));
    }
    return switch (mode) {
      case OPTIONS -> {
        ParserState next = isOption(program, word) ? option(program, word) : operand(program, word);
        // An unknown word in front of a wrapped command may as well be one of the wrapper's
        // options.
        boolean mayBeOption = word.indexOf(Text.HOLE) == 0 && isWrapper(program);
        yield mayBeOption
            ? List.of(next.and(Seen.ARGUMENT), and(Seen.GUESS))
            : List.of(next.and(Seen.ARGUMENT));
      }
      case VALUE -> List.of(in(Mode.OPTIONS));
      case PAIR -> List.of(in(Mode.VALUE));
      case SCRIPT -> List.of(afterScript(program));
      case ENTRYPOINT ->
          List.of(new ParserState(Mode.OPTIONS, program, operands, seen, Program.find(word)));
      // "ssh host bash" reads its script from standard input, but not "ssh host bash -c".
      case REST ->
          List.of(
              word.equals("-s")
                  ? this
                  : new ParserState(mode, program, operands, Set.of(Seen.SYNTAX), null));
      default -> List.of(this);
    };
  }

  /** Whether a word of this shape is a script, or part of one. */
  public boolean takesAsScript(String word) {
    if (mode != Mode.OPTIONS || program == null) {
      return mode == Mode.SCRIPT || mode == Mode.REST;
    }
    if (isOption(program, word)) {
      Parsed parsed = parse(program, word);
      return parsed.attached()
          && (parsed.option() == Program.Option.SCRIPT || parsed.option() == Program.Option.REST);
    }
    return awaitsScript()
        || (operands >= program.skipped() && program.operands() == Program.Operands.LINE);
  }

  /** Whether a word of this shape names the program to run. */
  public boolean takesAsProgram(String word) {
    if (mode != Mode.OPTIONS || program == null) {
      return mode == Mode.PROGRAM;
    }
    return isWrapper(program)
        && operands >= program.skipped()
        && !isOption(program, word)
        && !word.contains("=");
  }

  /** Whether no word from here on can be a script. */
  public boolean isPastScripts() {
    return mode == Mode.DATA
        || mode == Mode.UNKNOWN
        || mode == Mode.UNKNOWN_VALUE
        || (mode != Mode.REST
            && program != null
            && (program.has("guard") || program.has("harmless"))
            && program.skipped() == 0);
  }

  /** Whether the next operand is a whole script, so that the argv is incomplete without it. */
  public boolean awaitsScript() {
    if (mode != Mode.OPTIONS || program == null) {
      return mode == Mode.SCRIPT;
    }
    return seen.contains(Seen.SCRIPT_FLAG)
        || (program.operands() == Program.Operands.SCRIPT && !seen.contains(Seen.SCRIPT));
  }

  /** Whether a word that starts with a dash would be an option, and that could do harm. */
  public boolean takesOptions() {
    return mode == Mode.OPTIONS
        && program != null
        && program.has("guard")
        && Collections.disjoint(seen, EnumSet.of(Seen.END_OF_OPTIONS, Seen.POLICY, Seen.GUESS));
  }

  /** Whether a command that ends here reads a script from its standard input. */
  public boolean readsScript() {
    return seen.contains(Seen.STDIN)
        || (mode == Mode.OPTIONS
            && program != null
            && program.has("interpreter")
            && !seen.contains(Seen.SCRIPT));
  }

  private static boolean isWrapper(Program program) {
    return program.operands() == Program.Operands.COMMAND;
  }

  private ParserState enter(String word) {
    ParserState entered = start(Program.find(word));
    return word.indexOf('/') >= 0 ? entered.and(Seen.SYNTAX) : entered;
  }

  private ParserState start(@Nullable Program next) {
    Set<Seen> kept =
        Sets.immutableEnumSet(
            Sets.intersection(
                seen, EnumSet.of(Seen.SYNTAX, Seen.WRAPPED, Seen.POLICY, Seen.GUESS)));
    return new ParserState(next == null ? Mode.UNKNOWN : Mode.OPTIONS, next, 0, kept, null);
  }

  private ParserState searchOn(String word) {
    Program named = mode == Mode.UNKNOWN ? Program.find(word) : null;
    if (named != null && named.has("shell")) {
      return and(Seen.WRAPPED).start(named);
    }
    boolean option = word.startsWith("-") && !word.equals("--") && !word.contains("=");
    return in(option ? Mode.UNKNOWN_VALUE : Mode.UNKNOWN);
  }

  private boolean isOption(Program program, String word) {
    if (seen.contains(Seen.END_OF_OPTIONS) || word.isEmpty()) {
      return false;
    }
    return switch (word.charAt(0)) {
      case '-' -> word.length() > 1 || program.options().containsKey(word);
      case '+' -> program.has("plus");
      case '/' -> program.has("windows") && !word.matches("(?s)/[\\w.-]{2,}/.*");
      default ->
          program.has("bundled") && !seen.contains(Seen.ARGUMENT) && word.indexOf(Text.HOLE) < 0;
    };
  }

  /** The option in a word that matters for what follows, and whether its value is in the word. */
  private record Parsed(Program.Option option, boolean attached) {}

  private static Parsed parse(Program program, String word) {
    if (word.startsWith("--") || program.has("long") || program.options().containsKey(word)) {
      int end = CharMatcher.anyOf(program.has("windows") ? " \"" + Text.HOLE : "=").indexIn(word);
      String name = end < 0 ? word : word.substring(0, end);
      boolean slash = program.has("windows") && name.startsWith("/");
      return new Parsed(program.option(slash ? "-" + name.substring(1) : name), end >= 0);
    }
    if (!word.startsWith("-") && !word.startsWith("+")) {
      // In "tar xfC a b" the values follow in the order of their letters.
      long values =
          word.chars().filter(c -> program.option("-" + (char) c) == Program.Option.VALUE).count();
      return new Parsed(
          values == 0
              ? Program.Option.SWITCH
              : values == 1 ? Program.Option.VALUE : Program.Option.PAIR,
          false);
    }
    Program.Option strongest = Program.Option.SWITCH;
    for (int i = 1; i < word.length() && word.charAt(i) != Text.HOLE; i++) {
      Program.Option option = program.option("-" + word.charAt(i));
      if (option == Program.Option.OPERAND || option == Program.Option.STDIN) {
        strongest = strongest == Program.Option.OPERAND ? strongest : option;
      } else if (option != Program.Option.SWITCH) {
        return new Parsed(option, i + 1 < word.length());
      }
    }
    return new Parsed(strongest, false);
  }

  private ParserState option(Program program, String word) {
    ParserState here = and(Seen.SYNTAX);
    boolean marker = word.equals("--") || word.equals("--end-of-options");
    if (marker && !program.options().containsKey(word)) {
      return here.and(Seen.END_OF_OPTIONS);
    }
    Parsed parsed = parse(program, word);
    Mode value = parsed.attached() ? Mode.OPTIONS : Mode.VALUE;
    return switch (parsed.option()) {
      case SWITCH -> here;
      case VALUE -> here.in(value);
      case PAIR -> here.in(Mode.PAIR);
      case SOURCE -> here.in(value).and(Seen.SCRIPT);
      case SCRIPT -> parsed.attached() ? here.afterScript(program) : here.in(Mode.SCRIPT);
      case OPERAND -> here.and(Seen.SCRIPT_FLAG);
      case REST -> here.in(Mode.REST);
      case FILE -> here.in(Mode.DATA);
      case STDIN -> here.and(Seen.STDIN);
      case COMMAND -> here.and(Seen.WRAPPED).start(null).in(Mode.PROGRAM);
      case ENTRYPOINT ->
          parsed.attached()
              ? here.in(Mode.ENTRYPOINT).after(word.substring(word.indexOf('=') + 1)).get(0)
              : here.in(Mode.ENTRYPOINT);
    };
  }

  private ParserState afterScript(Program program) {
    return in(program.has("once") ? Mode.DATA : Mode.OPTIONS).and(Seen.SCRIPT);
  }

  private ParserState operand(Program program, String word) {
    if (awaitsScript()) {
      return in(Mode.DATA);
    }
    if (program.has("sub")) {
      Program sub = program.subcommand(word);
      return sub == null ? in(Mode.DATA) : and(Seen.SYNTAX).start(sub);
    }
    if (program.has("assignments") && word.contains("=")) {
      return this;
    }
    if (operands < program.skipped()) {
      return entrypoint != null
          ? and(Seen.WRAPPED).start(entrypoint)
          : new ParserState(mode, program, operands + 1, seen, null).and(Seen.SYNTAX);
    }
    return switch (program.operands()) {
      case MIXED -> this;
      case COMMAND -> and(Seen.WRAPPED).enter(word);
      case LINE -> startsShell(word) ? in(Mode.REST).and(Seen.STDIN) : in(Mode.REST);
      case DATA, SCRIPT -> in(Mode.DATA);
    };
  }

  /** Whether a remote command is just a shell, which then reads what is sent to it. */
  private static boolean startsShell(String line) {
    ParserState position = START;
    for (String word : Tables.WORDS.split(line)) {
      position = position.after(word).get(0);
      if (position.mode == Mode.REST || position.takesAsScript(line)) {
        return false;
      }
    }
    return position.readsScript();
  }

  private ParserState in(Mode next) {
    return new ParserState(next, program, operands, seen, entrypoint);
  }

  private ParserState and(Seen fact) {
    if (seen.contains(fact)) {
      return this;
    }
    Set<Seen> more = EnumSet.of(fact);
    more.addAll(seen);
    return new ParserState(mode, program, operands, more, entrypoint);
  }
}
