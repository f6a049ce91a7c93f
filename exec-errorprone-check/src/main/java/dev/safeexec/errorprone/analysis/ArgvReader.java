package dev.safeexec.errorprone.analysis;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.programs.Advice;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.HashMap;
import java.util.LinkedHashSet;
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

  private static final int MAX_POSITIONS = 64;

  /**
   * The circumstances of a reading.
   *
   * @param launched whether the words are known to be run, and not only to look like a command
   */
  private record Reading(boolean launched, Set<Rule> waived) {}

  private final Findings findings;

  /** Where each node was already read to, so that a growing argv is read once in all. */
  private final Map<Reading, Map<WordList, Set<ParserState>>> done = new HashMap<>();

  ArgvReader(Findings findings) {
    this.findings = findings;
  }

  /** Reports what is wrong in an argv, and returns the positions at which it may end. */
  Set<ParserState> read(WordList argv, Tree use, boolean launched, Set<Rule> waived) {
    Reading reading = new Reading(launched, waived);
    return argv.fold(
        Set.of(ParserState.START),
        (positions, word) -> read(positions, word.placedBy(use), reading),
        ArgvReader::union,
        done.computeIfAbsent(reading, unused -> new HashMap<>()));
  }

  private Set<ParserState> read(Set<ParserState> positions, Word word, Reading reading) {
    if (!(word.value() instanceof Text whole)) {
      return word.isUnset() ? positions : Set.of();
    }
    Text text = whole.waive(reading.waived());
    if (word.count() == Word.Count.ONE) {
      return step(positions, word, text, reading);
    }
    if (word.count() == Word.Count.STRAY) {
      step(Sets.filter(positions, ParserState::awaitsScript), word, text, reading);
      return positions;
    }
    // A caller's list in front of ssh's host holds options; were it the host, all else is a script.
    boolean opaque = text.shapes().equals(Text.SAFE.shapes());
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
    Text.Origin first = text.origins().get(Rule.OPTION);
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
        next.addAll(position.after(shape));
      }
    }
    return union(Set.of(), next);
  }

  private void inspect(
      ParserState at, Set<ParserState> all, Word word, Text text, Reading reading) {
    Program program = at.program();
    String shape = text.shapes().iterator().next();
    Tree site = Objects.requireNonNull(word.site());
    boolean isCommand = reading.launched() || at.seen().contains(ParserState.Seen.SYNTAX);
    Text.Origin script = text.origins().get(Rule.SCRIPT);
    Text.Origin split = text.origins().get(Rule.SPLIT);
    Text.Origin option = text.origins().get(Rule.OPTION);
    if (text.cut() != null) {
      if (split != null && (reading.launched() || (program != null && isCommand))) {
        findings.add(Advice.cutFinding(text.cut(), split, !at.takesAsScript(shape)));
      }
    } else if (program != null && at.takesAsScript(shape)) {
      if (script != null && (isCommand || shape.contains(" "))) {
        Repair repair = Advice.repair(word, all);
        findings.add(
            new Finding(
                Rule.SCRIPT,
                site,
                script.tree(),
                program.name(),
                Advice.scriptRemedy(program),
                repair));
      }
    } else if (program != null && option != null && isCommand && at.takesOptions()) {
      boolean passedThrough = option.bulk() && program.has("sub");
      if (!passedThrough && !isMeantAsOptions(option)) {
        findings.add(
            new Finding(
                Rule.OPTION,
                site,
                option.tree(),
                program.name(),
                Advice.optionRemedy(program),
                null));
      }
    }
  }

  private static boolean isMeantAsOptions(Text.Origin origin) {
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
