package dev.safeexec.errorprone;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an abstract argv as its program would, and reports the words that break a rule. */
final class ArgvReader {
  static final String SPLIT_REMEDY = "Pass the program and each argument as separate strings.";

  static final String REMOTE_REMEDY =
      "Keep the command constant and pass the value on standard input, or run the program directly.";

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
  private final Map<Reading, Map<Words, Set<Position>>> done = new HashMap<>();

  ArgvReader(Findings findings) {
    this.findings = findings;
  }

  /** Reports what is wrong in an argv, and returns the positions at which it may end. */
  Set<Position> read(Words argv, Tree use, boolean launched, Set<Rule> waived) {
    Reading reading = new Reading(launched, waived);
    return argv.fold(
        Set.of(Position.START),
        (positions, word) -> read(positions, word.placedBy(use), reading),
        ArgvReader::union,
        done.computeIfAbsent(reading, unused -> new HashMap<>()));
  }

  private Set<Position> read(Set<Position> positions, Word word, Reading reading) {
    if (!(word.value() instanceof Text whole)) {
      return word.isUnset() ? positions : Set.of();
    }
    Text text = whole.waive(reading.waived());
    if (word.count() == Word.Count.ONE) {
      return step(positions, word, text, reading);
    }
    if (word.count() == Word.Count.STRAY) {
      step(Sets.filter(positions, Position::awaitsScript), word, text, reading);
      return positions;
    }
    // A caller's list in front of ssh's host holds options; were it the host, all else is a script.
    boolean opaque = text.shapes().equals(Text.SAFE.shapes());
    Set<Position> reached = positions;
    for (int size = 0; size < reached.size(); ) {
      size = reached.size();
      Set<Position> moving = Sets.filter(reached, position -> !opaque || !awaitsHost(position));
      reached = union(reached, step(moving, word, text, reading));
    }
    return reached;
  }

  private static boolean awaitsHost(Position position) {
    Program program = position.program();
    return program != null
        && position.mode() == Position.Mode.OPTIONS
        && program.operands() == Program.Operands.LINE
        && position.operands() < program.skipped();
  }

  private Set<Position> step(Set<Position> positions, Word word, Text text, Reading reading) {
    Set<Position> next = new LinkedHashSet<>();
    Text.Origin first = text.origins().get(Rule.OPTION);
    for (Position position : positions) {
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

  private void inspect(Position at, Set<Position> all, Word word, Text text, Reading reading) {
    Program program = at.program();
    String shape = text.shapes().iterator().next();
    Tree site = Objects.requireNonNull(word.site());
    boolean isCommand = reading.launched() || at.seen().contains(Position.Seen.SYNTAX);
    Text.Origin script = text.origins().get(Rule.SCRIPT);
    Text.Origin split = text.origins().get(Rule.SPLIT);
    Text.Origin option = text.origins().get(Rule.OPTION);
    if (text.cut() != null) {
      if (split != null && (reading.launched() || (program != null && isCommand))) {
        findings.add(cutFinding(text.cut(), split, !at.takesAsScript(shape)));
      }
    } else if (program != null && at.takesAsScript(shape)) {
      if (script != null && (isCommand || shape.contains(" "))) {
        Finding.Repair repair = repair(word, all);
        findings.add(
            new Finding(
                Rule.SCRIPT, site, script.tree(), program.name(), scriptRemedy(program), repair));
      }
    } else if (program != null && option != null && isCommand && at.takesOptions()) {
      boolean passedThrough = option.bulk() && program.has("sub");
      if (!passedThrough && !isMeantAsOptions(option)) {
        findings.add(
            new Finding(
                Rule.OPTION, site, option.tree(), program.name(), optionRemedy(program), null));
      }
    }
  }

  private static Finding cutFinding(Tree cut, Text.Origin origin, boolean data) {
    Finding.Repair repair = null;
    Symbol method = ASTHelpers.getSymbol(cut);
    if (data
        && cut instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof MemberSelectTree select
        && method != null
        && method.owner.getQualifiedName().contentEquals("java.lang.String")
        && call.getArguments().size() == 1
        && StringCalls.isSpace(Syntax.constant(call.getArguments().get(0)))) {
      repair = new Finding.Line(select.getExpression(), "result");
    }
    String name = method == null ? "split" : Call.title(method);
    return new Finding(Rule.SPLIT, cut, origin.tree(), name, SPLIT_REMEDY, repair);
  }

  private static boolean isMeantAsOptions(Text.Origin origin) {
    String name = Syntax.nameOf(origin.tree());
    boolean singleValue = !origin.bulk() && name.matches("(?i).*(arg|argument|param|parameter)s?");
    return !singleValue && MEANT_AS_OPTIONS.matcher(name).matches();
  }

  /** A script can be rewritten if on every path it is the script of a POSIX shell. */
  private static Finding.@Nullable Repair repair(Word word, Set<Position> positions) {
    boolean wrapped = false;
    String shell = null;
    for (Position position :
        Sets.filter(positions, at -> !at.seen().contains(Position.Seen.GUESS))) {
      Program program = position.program();
      if (program == null || !program.has("posix") || !position.awaitsScript()) {
        return null;
      }
      shell = program.name();
      wrapped |= position.seen().contains(Position.Seen.WRAPPED);
    }
    return word.expression() == null || shell == null
        ? null
        : new Finding.Script(word.expression(), shell, wrapped);
  }

  private static String scriptRemedy(Program program) {
    if (program.has("posix")) {
      return "Run the program without a shell, or keep the script constant and pass the value after"
          + " it: \"%1$s\", \"-c\", \"... \\\"$1\\\"\", \"%1$s\", value.".formatted(program.name());
    }
    return program.operands() == Program.Operands.LINE || program.has("windows")
        ? REMOTE_REMEDY
        : "Keep the script constant and pass the value as an argument or an environment variable.";
  }

  private static String optionRemedy(Program program) {
    String guard = program.traits().getOrDefault("guard", "");
    if (guard.equals("validate")) {
      return "Validate it, so that it cannot.";
    }
    return guard.startsWith("--")
        ? "Put \"" + guard + "\" before it, or validate it."
        : "Pass an absolute path, give it a constant prefix such as \"./\", or validate it.";
  }

  private static Set<Position> union(Set<Position> a, Set<Position> b) {
    return a.containsAll(b)
        ? a
        : ImmutableSet.copyOf(Iterables.limit(Sets.union(a, b), MAX_POSITIONS));
  }
}
