package dev.safeexec.errorprone.analysis;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.programs.Advice;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads an abstract argv as its program would, and reports the words that break a rule. */
final class ArgvReader {
  /** Names that say that the caller is meant to choose options. */
  private static final Pattern MEANT_AS_OPTIONS =
      Pattern.compile(
          "(?i).*(arg|argv|argument|opt|option|flag|switch|switche|param|parameter|command|cmd)s?(list|array)?");

  private static final Pattern OPTION = Pattern.compile("--?[a-zA-Z]");
  private static final int MAX_POSITIONS = 64;

  /**
   * The circumstances of a reading.
   *
   * @param launched whether the words are known to be run, and not only to look like a command
   * @param steps the way to the launch, if that is in another method
   */
  record Reading(boolean launched, Set<Rule> waived, List<FlowStep> steps) {}

  /**
   * Where the parser may stand, what the words suggest if the program is not known, and whether an
   * option was among them.
   */
  private record Progress(Set<ParserState> positions, Set<UnnamedShell> guesses, boolean options) {
    Progress or(Progress other) {
      return new Progress(
          union(positions, other.positions),
          guesses.containsAll(other.guesses)
              ? guesses
              : Sets.immutableEnumSet(Sets.union(guesses, other.guesses)),
          options || other.options);
    }
  }

  private final Interpreter in;

  /** Where each node was already read to, so that a growing argv is read once in all. */
  private final Map<Reading, Map<WordList, Progress>> done = new HashMap<>();

  ArgvReader(Interpreter in) {
    this.in = in;
  }

  /** Reports what is wrong in an argv, and returns the positions at which it may end. */
  Set<ParserState> read(WordList argv, Tree use, Reading reading) {
    return argv.fold(
            new Progress(Set.of(ParserState.START), Set.of(), false),
            (before, each) -> {
              Word word = each.placedBy(use);
              Text text = Text.from(word.value());
              if (before.options() && text.isCut()) {
                // A program, options, and then cut words are an argv wherever it is run.
                in.tracer.reportCuts(
                    text.waive(reading.waived()).keep(ArgvReader::isCutAsCommand),
                    reading.steps(),
                    false);
              }
              boolean options =
                  before.options()
                      || (!before.positions().equals(Set.of(ParserState.START))
                          && text.shapes().stream()
                              .anyMatch(shape -> OPTION.matcher(shape).lookingAt()));
              return new Progress(
                  read(before.positions(), word, use, reading),
                  guess(before, word, reading),
                  options);
            },
            Progress::or,
            done.computeIfAbsent(reading, _ -> new HashMap<>()))
        .positions();
  }

  private static boolean isCutAsCommand(Origin origin) {
    return origin.cut() != null
        && (origin.pasted() || CommandNames.splits(Syntax.nameOf(origin.cut())));
  }

  private Set<UnnamedShell> guess(Progress before, Word word, Reading reading) {
    if (!(word.value() instanceof Text text)) {
      return before.guesses();
    }
    for (String shape : text.shapes()) {
      if (!text.isConstant()
          && !text.isCut()
          && word.count() == Word.Count.ONE
          && before.guesses().stream().anyMatch(guess -> guess.takesAsScript(shape))
          && before.positions().stream().noneMatch(at -> at.takesAsScript(shape))) {
        Tree site = Objects.requireNonNull(word.site());
        Finding finding =
            new Finding(
                Rule.SCRIPT, site, site, "a shell", UnnamedShell.REMEDY, null, reading.steps());
        in.tracer.reportScriptWord(finding, text.as(shape).waive(reading.waived()));
      }
    }
    return UnnamedShell.after(before.guesses(), before.positions(), word, text);
  }

  private Set<ParserState> read(Set<ParserState> positions, Word word, Tree use, Reading reading) {
    if (!(word.value() instanceof Text whole)) {
      return word.isUnset() ? positions : Set.of();
    }
    Text text = whole.waive(reading.waived());
    if (reading.launched()) {
      in.tracer.checkWord(text.keep(origin -> !origin.isCut()), use, reading.steps(), false);
    }
    if (word.count() == Word.Count.ONE) {
      return step(positions, word, text, reading);
    }
    if (word.count() == Word.Count.STRAY) {
      step(Sets.filter(positions, ParserState::awaitsScript), word, text, reading);
      return positions;
    }
    // A caller's list in front of ssh's host holds options; were it the host, all else is a script.
    boolean opaque = text.isUnknown();
    Set<ParserState> reached = positions;
    for (int size = 0; size < reached.size(); ) {
      size = reached.size();
      Set<ParserState> moving = Sets.filter(reached, position -> !opaque || !awaitsHost(position));
      reached = union(reached, step(moving, word, text, reading));
    }
    return reached;
  }

  private static boolean awaitsHost(ParserState position) {
    Program program = position.program();
    return program != null
        && position.mode() == ParserState.Mode.OPTIONS
        && program.operands() == Program.Operands.LINE
        && position.operands() < program.skipped();
  }

  private Set<ParserState> step(Set<ParserState> positions, Word word, Text text, Reading reading) {
    Set<ParserState> next = new LinkedHashSet<>();
    Origin first = text.origins().get(Rule.OPTION);
    for (ParserState position : positions) {
      for (String shape : text.shapes()) {
        if (first != null
            && first.bulk()
            && shape.indexOf(Text.HOLE) == 0
            && awaitsHost(position)
            && isMeantAsOptions(first)) {
          next.add(position);
          continue;
        }
        if (!text.isConstant() && shape.indexOf(Text.HOLE) >= 0) {
          inspect(position, positions, word, text.as(shape), reading);
        }
        if (position.readsScript()
            || (reading.launched()
                && positions.stream().allMatch(at -> at.takesAsProgram(shape)))) {
          in.scripts.noteRun(text, shape, Objects.requireNonNull(word.site()));
        }
        next.addAll(position.after(shape));
      }
    }
    return union(Set.of(), next);
  }

  private void inspect(
      ParserState at, Set<ParserState> all, Word word, Text whole, Reading reading) {
    Program program = at.program();
    String shape = whole.shapes().iterator().next();
    Tree site = Objects.requireNonNull(word.site());
    boolean isCommand = reading.launched() || at.seen().contains(ParserState.Seen.SYNTAX);
    if (reading.launched() || (program != null && isCommand)) {
      in.tracer.reportCuts(whole, reading.steps(), !at.takesAsScript(shape));
    }
    Text text = whole.keep(origin -> origin.cut() == null);
    Origin script = text.origins().get(Rule.SCRIPT);
    Origin option = text.origins().get(Rule.OPTION);
    if (program != null && at.takesAsScript(shape)) {
      if (script != null && (isCommand || shape.contains(" "))) {
        Repair repair = Advice.repair(word, all);
        in.tracer.reportScriptWord(
            new Finding(
                Rule.SCRIPT,
                site,
                site,
                program.name(),
                Advice.scriptRemedy(program),
                repair,
                reading.steps()),
            text);
      }
    } else if (program != null && option != null && isCommand && at.takesOptions()) {
      // A subcommand that callers supply is read with their argument, as is a list that holds one.
      Program plain = Program.find(program.name());
      boolean passedThrough =
          (option.isArgument() && program.has("sub"))
              || (option.bulk() && plain != null && plain.has("sub"));
      if (!passedThrough && !isMeantAsOptions(option)) {
        in.tracer.reportOption(
            new Finding(
                Rule.OPTION,
                site,
                option.tree(),
                program.name(),
                Advice.optionRemedy(program),
                null,
                reading.steps()),
            option);
      }
    }
  }

  private static boolean isMeantAsOptions(Origin origin) {
    String name = Syntax.nameOf(origin.tree());
    boolean singleValue = !origin.bulk() && name.matches("(?i).*(arg|argument|param|parameter)s?");
    return !singleValue && MEANT_AS_OPTIONS.matcher(name).matches();
  }

  private static Set<ParserState> union(Set<ParserState> a, Set<ParserState> b) {
    return a.containsAll(b)
        ? a
        : ImmutableSet.copyOf(Iterables.limit(Sets.union(a, b), MAX_POSITIONS));
  }
}
