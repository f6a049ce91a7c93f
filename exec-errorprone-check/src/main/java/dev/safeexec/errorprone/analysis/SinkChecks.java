package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.programs.Advice;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.sinks.SinkTable;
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
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the rules wherever text or an argv reaches a sink, or goes out of sight. */
public final class SinkChecks {
  private static final Set<String> WRITES =
      Tables.words("write print println printf format append writeBytes writeChars writeUTF");
  private static final Set<String> STDIN = Tables.words("getOutputStream outputWriter stdin");

  private final Interpreter in;
  private final ArgvReader reader;

  SinkChecks(Interpreter in) {
    this.in = in;
    this.reader = new ArgvReader(in.findings);
  }

  public Value invoke(Call call, SinkTable.Match match) {
    SinkTable.Sink sink = match.sink();
    WordList words = input(call, match);
    if (sink.does(SinkTable.Effect.VIEW)) {
      return call.receiver();
    }
    if (sink.does(SinkTable.Effect.FEED)) {
      checkScript(call, call.value(0), shellOf(ends(call.receiver(), call.tree())));
      return call.receiver();
    }
    Set<ParserState> ends = Set.of();
    if (sink.does(SinkTable.Effect.RUN)) {
      ends = reader.read(words, call.tree(), true, in.waived);
    }
    if (sink.builds() || sink.does(SinkTable.Effect.DERIVE)) {
      return build(call, match, words);
    }
    if (sink.does(SinkTable.Effect.START)) {
      Value process =
          shellOf(sink.does(SinkTable.Effect.RUN) ? ends : ends(call.receiver(), call.tree()));
      return process instanceof Value.ShellInput ? process : in.foreign(call.tree());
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
      in.sequences.update(
          builder,
          old ->
              replaces
                  ? words
                  : sink.does(SinkTable.Effect.PREPEND) ? words.plus(old) : old.plus(words));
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
    return reader.read(words, use, launched || cell.launched, in.waived);
  }

  /** Checks a sequence that may be run out of sight. */
  public void checkBuilt(Value value, Tree use) {
    if (value instanceof ObjectRef ref) {
      ref.cells().forEach(cell -> check(cell, use, false));
    } else if (value instanceof WordList words) {
      reader.read(words, use, false, in.waived);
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
        .forEach(
            (parameter, rule) -> {
              String remedy =
                  rule == Rule.SPLIT
                      ? Advice.SPLIT_REMEDY
                      : "Keep the script constant, and pass the value apart from it.";
              call.given(parameter)
                  .forEach(
                      argument ->
                          report(
                              rule,
                              call,
                              argument.value(),
                              Syntax.title(call.method()),
                              remedy,
                              null));
            });
  }

  /**
   * Follows a shell's standard input through streams and writers; null if the call is not on it.
   */
  public @Nullable Value write(Call call) {
    if (call.receiver() instanceof Value.ShellInput input) {
      if (WRITES.contains(call.name())) {
        call.arguments().stream()
            .filter(
                argument -> !in.kinds.is(ASTHelpers.getType(argument.tree()), "java.util.Locale"))
            .forEach(argument -> checkScript(call, argument.value(), input));
      }
      return WRITES.contains(call.name()) || STDIN.contains(call.name()) ? input : null;
    }
    for (int i = 0; i < call.size(); i++) {
      if (call.value(i) instanceof Value.ShellInput input
          && !in.unit.methods.containsKey(call.method())) {
        if (call.method().isConstructor() && in.kinds.is(call.type(), "java.io.Flushable")) {
          return input;
        }
        if (call.name().equals("transferTo") || (call.name().equals("write") && i == 1)) {
          checkScript(call, i == 0 ? call.receiver() : call.value(0), input);
        }
      }
    }
    return null;
  }

  private static Value shellOf(Set<ParserState> ends) {
    return ends.stream()
        .filter(ParserState::readsScript)
        .map(end -> Objects.requireNonNull(end.program()).name())
        .sorted()
        .<Value>map(Value.ShellInput::new)
        .findFirst()
        .orElse(Value.NONE);
  }

  private void checkScript(Call call, Value text, Value process) {
    if (process instanceof Value.ShellInput input) {
      String remedy =
          "It reads the script from its standard input. Keep the script constant and pass the value as an argument.";
      report(Rule.SCRIPT, call, text, input.program(), remedy, null);
    }
  }

  private void report(
      Rule rule, Call call, Value value, String reader, String remedy, @Nullable Repair repair) {
    Text.Origin origin = in.heap.text(value).waive(in.waived).origins().get(rule);
    if (origin != null) {
      in.findings.add(new Finding(rule, call.tree(), origin.tree(), reader, remedy, repair));
    }
  }
}
