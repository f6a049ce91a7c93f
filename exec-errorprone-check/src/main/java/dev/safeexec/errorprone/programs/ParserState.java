package dev.safeexec.errorprone.programs;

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
 * @param outer the program that reads on once this command has ended, as find does after {@code ;}
 */
public record ParserState(
    Mode mode,
    @Nullable Program program,
    int operands,
    Set<Seen> seen,
    @Nullable Program entrypoint,
    @Nullable Program outer) {

  /** What the next word is. */
  public enum Mode {
    PROGRAM,
    /** An option or an operand. */
    OPTIONS,
    VALUE,
    /** The value of an option that is not listed, unless it is an option itself. */
    POSSIBLE_VALUE,
    /** The first of two values. */
    PAIR,
    SCRIPT,
    /** A command line that the program runs besides its own work. */
    HOOK,
    /** {@code KEY=VALUE}, where some keys take a script. */
    SETTING,
    ENTRYPOINT,
    /** Part of a script, as are all the words after it. */
    REST,
    /** Data, as are all the words after it. */
    DATA,
    /** An argument of an unknown program, which may be a wrapper that goes on to name a shell. */
    UNKNOWN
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
    /** An unknown word or option was given the less likely of its two readings. */
    GUESS,
    /** A safe-exec policy checks the options. */
    POLICY,
    /** The program was named by the arguments of another. */
    WRAPPED
  }

  /** Not a word, but the mark that a policy was attached to the command. */
  public static final String POLICY_MARK = "\0policy";

  public static final ParserState START =
      new ParserState(Mode.PROGRAM, null, 0, Set.of(), null, null);

  /** The position after a word that has this shape. It may be in doubt, or ruled out. */
  public List<ParserState> after(String word) {
    if (word.equals(POLICY_MARK)) {
      return List.of(and(Seen.POLICY));
    }
    if (outer != null && outer.isTerminator(word)) {
      return List.of(inside(null).start(outer).and(Seen.SYNTAX));
    }
    if (program == null) {
      return List.of(
          switch (mode) {
            case PROGRAM -> enter(word);
            case VALUE -> in(Mode.UNKNOWN);
            default -> searchOn(word);
          });
    }
    return switch (mode) {
      case OPTIONS -> afterArgument(program, word);
      case POSSIBLE_VALUE -> {
        if (!isOption(program, word) || word.matches("(?s).(\\d.*)?")) {
          yield List.of(in(Mode.OPTIONS));
        }
        yield seen.contains(Seen.GUESS) ? List.of() : in(Mode.OPTIONS).after(word);
      }
      case VALUE, HOOK, SETTING -> List.of(in(Mode.OPTIONS));
      case PAIR -> List.of(in(Mode.VALUE));
      case SCRIPT -> List.of(afterScript(program));
      case ENTRYPOINT ->
          List.of(
              new ParserState(Mode.OPTIONS, program, operands, seen, Program.find(word), outer));
      // "ssh host bash" reads its script from standard input, but not "ssh host bash -c".
      case REST ->
          word.equals("-") && program.option(word) == Program.Option.STDIN
              ? List.of(and(Seen.STDIN))
              : List.of(
                  word.equals("-s")
                      ? this
                      : new ParserState(mode, program, operands, Set.of(Seen.SYNTAX), null, outer));
      default -> List.of(this);
    };
  }

  private List<ParserState> afterArgument(Program program, String word) {
    ParserState here = and(Seen.ARGUMENT);
    if (isOption(program, word)) {
      return here.and(Seen.SYNTAX).option(program, word);
    }
    ParserState next = here.operand(program, word);
    // An unknown word in front of a wrapped command may as well be one of the wrapper's options.
    boolean mayBeOption = word.indexOf(Text.HOLE) == 0 && isWrapper(program);
    return mayBeOption ? List.of(next, and(Seen.GUESS)) : List.of(next);
  }

  /** Whether a word of this shape is a script, or part of one. */
  public boolean takesAsScript(String word) {
    if (program == null) {
      return false;
    }
    if (mode != Mode.OPTIONS) {
      return awaitsScript()
          || mode == Mode.REST
          || (mode == Mode.SETTING && program.setsScript(word));
    }
    if (isOption(program, word)) {
      OptionWord parsed = OptionWord.parse(program, word);
      return parsed.value() != null
          && switch (parsed.option()) {
            case SCRIPT, REST, HOOK -> true;
            case SETTING -> program.setsScript(parsed.value());
            default -> false;
          };
    }
    if (program.has("assignments") && word.contains("=")) {
      return Program.holdsScript(word.substring(0, word.indexOf('=')));
    }
    return awaitsScript()
        || program.has("evaluated")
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
    if (outer != null) {
      return false;
    }
    return mode == Mode.DATA
        || mode == Mode.UNKNOWN
        || (mode != Mode.REST
            && mode != Mode.SETTING
            && !awaitsScript()
            && program != null
            && (program.has("guard") || program.has("harmless"))
            && program.skipped() == 0);
  }

  /** Whether the next operand is a whole script, so that the argv is incomplete without it. */
  public boolean awaitsScript() {
    if (mode != Mode.OPTIONS || program == null) {
      return mode == Mode.SCRIPT || mode == Mode.HOOK;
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
    return new ParserState(next == null ? Mode.UNKNOWN : Mode.OPTIONS, next, 0, kept, null, outer);
  }

  private ParserState searchOn(String word) {
    if (word.equals("--shell")) {
      // The shell after this is named, not run.
      return in(Mode.VALUE);
    }
    Program named = Program.find(word);
    return named != null && named.has("shell") ? and(Seen.WRAPPED).start(named) : this;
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

  private List<ParserState> option(Program program, String word) {
    boolean marker = word.equals("--") || word.equals("--end-of-options");
    if (marker && !program.options().containsKey(word)) {
      return List.of(and(Seen.END_OF_OPTIONS));
    }
    OptionWord parsed = OptionWord.parse(program, word);
    String value = parsed.value();
    ParserState next =
        switch (parsed.option()) {
          case SWITCH, ATTACHED -> this;
          case UNLISTED -> in(Mode.POSSIBLE_VALUE);
          case VALUE -> in(Mode.VALUE);
          case PAIR -> in(Mode.PAIR);
          case SOURCE -> in(Mode.VALUE).and(Seen.SCRIPT);
          case SCRIPT -> in(Mode.SCRIPT);
          case HOOK -> in(Mode.HOOK);
          case SETTING -> in(Mode.SETTING);
          case OPERAND -> and(Seen.SCRIPT_FLAG);
          case REST -> in(Mode.REST);
          case FILE -> in(Mode.DATA);
          case STDIN -> and(Seen.STDIN);
          case COMMAND ->
              inside(program.has("until") ? program : outer)
                  .and(Seen.WRAPPED)
                  .start(null)
                  .in(Mode.PROGRAM);
          case ENTRYPOINT -> in(Mode.ENTRYPOINT);
        };
    if (parsed.option() != Program.Option.UNLISTED) {
      return value != null && parsed.option().takesNextWord() ? next.after(value) : List.of(next);
    }
    if (value != null) {
      return List.of(this);
    }
    return program.unlistedTakesValue()
        ? List.of(next, and(Seen.GUESS))
        : List.of(this, next.and(Seen.GUESS));
  }

  private ParserState afterScript(Program program) {
    return in(program.has("once") ? Mode.DATA : Mode.OPTIONS).and(Seen.SCRIPT);
  }

  private ParserState operand(Program program, String word) {
    if (awaitsScript()) {
      // sed goes on to read options, and on BSD an empty word is the suffix for -i.
      return !program.has("guard") ? in(Mode.DATA) : word.isEmpty() ? this : and(Seen.SCRIPT);
    }
    if (program.has("keyed") && program.keys().matcher(word).matches()) {
      return in(Mode.HOOK);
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
          : new ParserState(mode, program, operands + 1, seen, null, outer).and(Seen.SYNTAX);
    }
    return switch (program.operands()) {
      case MIXED -> this;
      case COMMAND -> and(Seen.WRAPPED).enter(word);
      case LINE -> startsShell(word) ? in(Mode.REST).and(Seen.STDIN) : in(Mode.REST);
      case SCRIPT -> program.has("guard") ? this : in(Mode.DATA);
      case DATA -> in(Mode.DATA);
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
    return new ParserState(next, program, operands, seen, entrypoint, outer);
  }

  private ParserState inside(@Nullable Program next) {
    return new ParserState(mode, program, operands, seen, entrypoint, next);
  }

  private ParserState and(Seen fact) {
    if (seen.contains(fact)) {
      return this;
    }
    Set<Seen> more = EnumSet.of(fact);
    more.addAll(seen);
    return new ParserState(mode, program, operands, more, entrypoint, outer);
  }
}
