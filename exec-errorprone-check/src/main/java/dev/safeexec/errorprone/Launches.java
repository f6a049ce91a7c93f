package dev.safeexec.errorprone;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.TypeTag;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the rules wherever text or an argv reaches a sink, or goes out of sight. */
final class Launches {
  private static final Set<String> WRITES =
      Table.words("write print println printf format append writeBytes writeChars writeUTF");
  private static final Set<String> STDIN = Table.words("getOutputStream outputWriter stdin");

  private final Interpreter in;
  private final ArgvReader reader;

  Launches(Interpreter in) {
    this.in = in;
    this.reader = new ArgvReader(in.findings);
  }

  Value invoke(Call call, Sinks.Match match) {
    Sinks.Sink sink = match.sink();
    Words words = input(call, match);
    if (sink.does(Sinks.Effect.VIEW)) {
      return call.receiver();
    }
    if (sink.does(Sinks.Effect.FEED)) {
      checkScript(call, call.value(0), shellOf(ends(call.receiver(), call.tree())));
      return call.receiver();
    }
    Set<Position> ends = Set.of();
    if (sink.does(Sinks.Effect.RUN)) {
      ends = reader.read(words, call.tree(), true, in.waived);
    }
    if (sink.builds() || sink.does(Sinks.Effect.DERIVE)) {
      return build(call, match, words);
    }
    if (sink.does(Sinks.Effect.START)) {
      Value process =
          shellOf(sink.does(Sinks.Effect.RUN) ? ends : ends(call.receiver(), call.tree()));
      return process instanceof Value.ShellInput ? process : in.foreign(call.tree());
    }
    if (sink.input() == Sinks.Input.LINE && in.kinds.isStrings(call.type())) {
      return words;
    }
    // A script that was checked here makes the words after it data.
    return sink.input() == Sinks.Input.SCRIPT
        ? Words.of(List.of(Word.one(Text.of("echo"))))
        : in.foreign(call.tree());
  }

  /** Checks a string argument, and returns the words that the call is given. */
  private Words input(Call call, Sinks.Match match) {
    Sinks.Sink sink = match.sink();
    String fix = call.tree() instanceof MethodInvocationTree ? sink.fix() : null;
    if (sink.input() == Sinks.Input.SCRIPT) {
      Finding.Repair repair =
          fix == null ? null : new Finding.Script(call.expression(0), null, true);
      String remedy =
          sink.fix() == null
              ? ArgvReader.REMOTE_REMEDY
              : "Keep the script constant and pass the value after it: shell(\"... \\\"$1\\\"\", value).";
      report(Rule.SCRIPT, call, call.value(0), Call.title(call.method()), remedy, repair);
      return Words.EMPTY;
    }
    if (sink.input() == Sinks.Input.LINE) {
      boolean plain =
          !sink.does(Sinks.Effect.ADD)
              || ends(call.receiver(), call.tree()).stream().allMatch(Position::isPastScripts);
      Finding.Repair repair =
          fix == null || !plain ? null : new Finding.Line(call.expression(0), fix);
      report(
          Rule.SPLIT,
          call,
          call.value(0),
          Call.title(call.method()),
          ArgvReader.SPLIT_REMEDY,
          repair);
      return StringCalls.cut(
          in.heap.text(call.value(0)).waive(EnumSet.allOf(Rule.class)), Table.WORDS, null);
    }
    Words words = Words.EMPTY;
    for (int parameter : match.parameters()) {
      words =
          words.plus(
              call.isSpread(parameter)
                  ? in.sequences.flattened(call, parameter)
                  : in.sequences.elements(call, parameter));
    }
    boolean checked =
        sink.does(Sinks.Effect.CHECKED)
            && (call.size() > 1 || !in.kinds.isString(call.parameterType(0)));
    return checked ? Words.from(Value.waive(words, Set.of(Rule.OPTION))) : words;
  }

  private Value build(Call call, Sinks.Match match, Words words) {
    Sinks.Sink sink = match.sink();
    Value receiver = call.receiver();
    boolean replaces = sink.does(Sinks.Effect.SET);
    if (sink.does(Sinks.Effect.DERIVE)) {
      // Checked when it is run or goes out of sight, since a policy may yet be attached.
      Words all = replaces ? words : in.heap.words(receiver).plus(words);
      if (sink.does(Sinks.Effect.POLICE)) {
        all =
            Words.from(Value.waive(all, Set.of(Rule.OPTION)))
                .plus(Word.one(Text.of(Position.POLICY_MARK)));
      }
      Ref derived = in.heap.allocate(call.tree(), all);
      derived.cells().forEach(cell -> cell.launched = true);
      return derived.asFixed();
    }
    Ref builder;
    if (sink.does(Sinks.Effect.SHARE)
        && call.method().isConstructor()
        && !call.spread()
        && call.value(0) instanceof Ref list
        && !call.parameterType(0).hasTag(TypeTag.ARRAY)) {
      builder = list;
    } else {
      builder =
          receiver instanceof Ref existing ? existing : in.heap.allocate(call.tree(), Words.EMPTY);
      in.sequences.update(
          builder,
          old ->
              replaces
                  ? words
                  : sink.does(Sinks.Effect.PREPEND) ? words.plus(old) : old.plus(words));
      if (sink.does(Sinks.Effect.SHARE)
          && !call.spread()
          && call.value(0) instanceof Ref list
          && !list.fixed()) {
        list.cells().forEach(cell -> cell.launched = true);
      }
    }
    builder.cells().forEach(cell -> cell.launched = true);
    ends(builder, call.tree());
    return builder;
  }

  private Set<Position> ends(Value command, Tree use) {
    Set<Position> ends = new HashSet<>();
    if (command instanceof Ref ref) {
      ref.cells().forEach(cell -> ends.addAll(check(cell, use, true)));
    }
    return ends;
  }

  Set<Position> check(Cell cell, Tree use, boolean launched) {
    return in.heap.read(cell) instanceof Words words ? check(cell, words, use, launched) : Set.of();
  }

  private Set<Position> check(Cell cell, Words words, Tree use, boolean launched) {
    return reader.read(words, use, launched || cell.launched, in.waived);
  }

  /** Checks a sequence that may be run out of sight. */
  void checkBuilt(Value value, Tree use) {
    if (value instanceof Ref ref) {
      ref.cells().forEach(cell -> check(cell, use, false));
    } else if (value instanceof Words words) {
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
                      ? ArgvReader.SPLIT_REMEDY
                      : "Keep the script constant, and pass the value apart from it.";
              call.given(parameter)
                  .forEach(
                      argument ->
                          report(
                              rule,
                              call,
                              argument.value(),
                              Call.title(call.method()),
                              remedy,
                              null));
            });
  }

  /**
   * Follows a shell's standard input through streams and writers; null if the call is not on it.
   */
  @Nullable Value write(Call call) {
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

  private static Value shellOf(Set<Position> ends) {
    return ends.stream()
        .filter(Position::readsScript)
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
      Rule rule,
      Call call,
      Value value,
      String reader,
      String remedy,
      Finding.@Nullable Repair repair) {
    Text.Origin origin = in.heap.text(value).waive(in.waived).origins().get(rule);
    if (origin != null) {
      in.findings.add(new Finding(rule, call.tree(), origin.tree(), reader, remedy, repair));
    }
  }
}
