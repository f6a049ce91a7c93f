package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.programs.Advice;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.HeapObject;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Splitting;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the rules wherever text or an argv reaches a sink, or goes out of sight. */
public final class SinkChecks {
  /**
   * An argv as it last stood.
   *
   * @param steps the way from the site to the launch
   */
  record Command(
      WordList words, boolean launched, Set<Rule> waived, Tree site, List<FlowStep> steps) {}

  /** The argvs of this run, by the object or the call that each belongs to. */
  private final Map<Object, Command> commands = new LinkedHashMap<>();

  private final Interpreter in;
  private final ArgvReader reader;

  SinkChecks(Interpreter in) {
    this.in = in;
    this.reader = new ArgvReader(in);
  }

  public Value invoke(Call call, SinkTable.Match match) {
    SinkTable.Sink sink = match.sink();
    WordList words = input(call, match);
    if (sink.does(SinkTable.Effect.VIEW)) {
      return call.receiver();
    }
    if (sink.does(SinkTable.Effect.FEED)) {
      in.scripts.write(
          call,
          new Call.Argument(call.value(0), call.tree()),
          shellOf(ends(call.receiver(), call.tree())));
      return call.receiver();
    }
    Set<ParserState> ends = Set.of();
    if (sink.does(SinkTable.Effect.RUN)) {
      ends = read(words, call.tree(), true, List.of());
    }
    if (sink.builds() || sink.does(SinkTable.Effect.DERIVE)) {
      return build(call, match, words);
    }
    if (sink.does(SinkTable.Effect.START)) {
      Value process =
          shellOf(sink.does(SinkTable.Effect.RUN) ? ends : ends(call.receiver(), call.tree()));
      return process instanceof Value.ScriptOutput ? process : in.foreign(call.tree());
    }
    if (sink.input() == SinkTable.Input.LINE && in.kinds.isStrings(call.type())) {
      return words;
    }
    // A script that was checked here makes the words after it data.
    return sink.input() == SinkTable.Input.SCRIPT
        ? WordList.of(List.of(Word.one(Text.of("echo"))))
        : in.foreign(call.tree());
  }

  /** Checks a string argument, and returns the words that the call is given. */
  private WordList input(Call call, SinkTable.Match match) {
    SinkTable.Sink sink = match.sink();
    String fix = call.tree() instanceof MethodInvocationTree ? sink.fix() : null;
    if (sink.input() == SinkTable.Input.SCRIPT) {
      Repair repair = fix == null ? null : new Repair.Script(call.expression(0), null, true);
      String remedy =
          sink.fix() == null
              ? Advice.REMOTE_REMEDY
              : "Keep the script constant and pass the value after it: shell(\"... \\\"$1\\\"\", value).";
      report(Rule.SCRIPT, call, call.value(0), Syntax.title(call.method()), remedy, repair);
      return WordList.EMPTY;
    }
    if (sink.input() == SinkTable.Input.EITHER
        && call.spread()
        && call.given(match.parameters().get(0)).size() == 1) {
      Text line = in.text(call, call.size() - 1).waive(in.waived);
      return Splitting.cut(line, Tables.WORDS, call.tree());
    }
    if (sink.input() == SinkTable.Input.LINE) {
      boolean plain =
          !sink.does(SinkTable.Effect.ADD)
              || ends(call.receiver(), call.tree()).stream().allMatch(ParserState::isPastScripts);
      Repair repair = fix == null || !plain ? null : new Repair.Line(call.expression(0), fix);
      report(
          Rule.SPLIT,
          call,
          call.value(0),
          Syntax.title(call.method()),
          Advice.SPLIT_REMEDY,
          repair);
      return Splitting.cut(
          in.heap.text(call.value(0)).waive(EnumSet.allOf(Rule.class)), Tables.WORDS, null);
    }
    WordList words = WordList.EMPTY;
    for (int parameter : match.parameters()) {
      words =
          words.plus(
              call.isSpread(parameter)
                  ? in.sequences.flattened(call, parameter)
                  : in.sequences.elements(call, parameter));
    }
    boolean checked =
        sink.does(SinkTable.Effect.CHECKED)
            && (call.size() > 1 || !in.kinds.isString(call.parameterType(0)));
    return checked ? WordList.from(Value.waive(words, Set.of(Rule.OPTION))) : words;
  }

  private Value build(Call call, SinkTable.Match match, WordList words) {
    SinkTable.Sink sink = match.sink();
    Value receiver = call.receiver();
    boolean replaces = sink.does(SinkTable.Effect.SET);
    if (sink.does(SinkTable.Effect.DERIVE)) {
      // Checked when it is run or goes out of sight, since a policy may yet be attached.
      WordList all = replaces ? words : in.heap.words(receiver).plus(words);
      if (sink.does(SinkTable.Effect.POLICE)) {
        all =
            WordList.from(Value.waive(all, Set.of(Rule.OPTION)))
                .plus(Word.one(Text.of(ParserState.POLICY_MARK)));
      }
      ObjectRef derived = in.heap.allocate(call.tree(), all);
      derived.cells().forEach(cell -> cell.launched = true);
      return derived.asFixed();
    }
    ObjectRef builder;
    if (sink.does(SinkTable.Effect.SHARE)
        && call.method().isConstructor()
        && !call.spread()
        && call.value(0) instanceof ObjectRef list
        && !call.parameterType(0).hasTag(TypeTag.ARRAY)) {
      builder = list;
    } else {
      builder =
          receiver instanceof ObjectRef existing
              ? existing
              : in.heap.allocate(call.tree(), WordList.EMPTY);
      in.sequences.update(builder, old -> changed(old, sink, words));
      if (sink.does(SinkTable.Effect.SHARE)
          && !call.spread()
          && call.value(0) instanceof ObjectRef list
          && !list.fixed()) {
        list.cells().forEach(cell -> cell.launched = true);
      }
    }
    builder.cells().forEach(cell -> cell.launched = true);
    ends(builder, call.tree());
    return builder;
  }

  private WordList changed(WordList old, SinkTable.Sink sink, WordList words) {
    if (sink.does(SinkTable.Effect.PROGRAM)) {
      return words.plus(old.filter(word -> !setsProgram(word) && !isForgotten(word)));
    }
    if (sink.does(SinkTable.Effect.CLEAR)) {
      return old.first();
    }
    if (sink.does(SinkTable.Effect.SET)) {
      return words;
    }
    return sink.does(SinkTable.Effect.PREPEND) ? words.plus(old) : old.plus(words);
  }

  /**
   * Whether a word stands for a list whose order was lost. Its words were read where they were
   * added.
   */
  private static boolean isForgotten(Word word) {
    return word.site() == null && Text.from(word.value()).shapes().equals(Text.SAFE.shapes());
  }

  private boolean setsProgram(Word word) {
    SinkTable.Match match =
        word.site() != null && ASTHelpers.getSymbol(word.site()) instanceof MethodSymbol method
            ? in.analysis.sink(method)
            : null;
    return match != null && match.sink().does(SinkTable.Effect.PROGRAM);
  }

  private Set<ParserState> ends(Value command, Tree use) {
    Set<ParserState> ends = new HashSet<>();
    if (command instanceof ObjectRef ref) {
      ref.cells().forEach(cell -> ends.addAll(check(cell, use, true)));
    }
    return ends;
  }

  public Set<ParserState> check(HeapObject cell, Tree use, boolean launched) {
    return in.heap.read(cell) instanceof WordList words
        ? check(cell, words, use, launched)
        : Set.of();
  }

  private Set<ParserState> check(HeapObject cell, WordList words, Tree use, boolean launched) {
    return read(cell, words, use, launched || cell.launched, List.of());
  }

  /** Reads an argv that a call runs or builds, by the steps given if the call is not to a sink. */
  Set<ParserState> read(WordList words, Tree use, boolean launched, List<FlowStep> steps) {
    return read(List.of(use, steps), words, use, launched, steps);
  }

  private Set<ParserState> read(
      Object owner, WordList words, Tree use, boolean launched, List<FlowStep> steps) {
    Set<ParserState> ends =
        reader.read(words, use, new ArgvReader.Reading(launched, in.waived, steps));
    boolean command =
        launched
            || ends.stream()
                .anyMatch(
                    end -> end.program() != null && end.seen().contains(ParserState.Seen.SYNTAX));
    if (command) {
      commands.put(owner, new Command(words, launched, in.waived, use, steps));
    }
    return ends;
  }

  Collection<Command> commands() {
    return commands.values();
  }

  /** Checks a sequence that may be run out of sight. */
  public void checkBuilt(Value value, Tree use) {
    if (value instanceof ObjectRef ref) {
      ref.cells().forEach(cell -> check(cell, use, false));
    } else if (value instanceof WordList words) {
      read(words, use, false, List.of());
    }
  }

  /** Checks the sequences that an entry built and then neither ran, compared nor logged. */
  void checkUnused() {
    in.heap.takeUnread().forEach((cell, words) -> check(cell, words, cell.site, false));
  }

  /** Checks the arguments that a project has declared to be scripts or command lines. */
  void checkWrapper(Call call) {
    in.analysis
        .wrappers
        .parameters(call.method())
        .forEach((parameter, rule) -> {
          String remedy =
              rule == Rule.SPLIT
                  ? Advice.SPLIT_REMEDY
                  : "Keep the script constant, and pass the value apart from it.";
          call.given(parameter)
              .forEach(argument ->
                  report(rule, call, argument.value(), Syntax.title(call.method()), remedy, null));
        });
  }

  private static Value shellOf(Set<ParserState> ends) {
    return ends.stream()
        .filter(ParserState::readsScript)
        .map(end -> Objects.requireNonNull(end.program()).name())
        .sorted()
        .<Value>map(name -> new Value.ScriptOutput(name, null))
        .findFirst()
        .orElse(Value.NONE);
  }

  private void report(
      Rule rule, Call call, Value value, String reader, String remedy, @Nullable Repair repair) {
    in.tracer.report(
        new Finding(rule, call.tree(), call.tree(), reader, remedy, repair),
        in.heap.text(value).waive(in.waived),
        SinkPath.Takes.COMMAND);
  }
}
