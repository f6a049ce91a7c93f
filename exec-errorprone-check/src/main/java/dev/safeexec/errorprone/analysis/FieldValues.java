package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Iterables;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.index.CommandText;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.values.Handover;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** All that the code of its own file ever gives each field, in any instance. */
final class FieldValues {
  /**
   * A list that one member adds to grows with each run. Past this many runs, only new non-constant
   * text in it is news.
   */
  private static final int MAX_WRITES = 3;

  private static final int MAX_NODES = 300;

  /** What is known about one field. */
  private static final class Content {
    Value value = Value.NONE;
    boolean growable;
    boolean thorough;
    final Set<Member> readers = new LinkedHashSet<>();
    final Map<Member, Integer> writes = new HashMap<>();
  }

  private final Solver solver;
  private final Map<Symbol, Content> fields = new HashMap<>();

  FieldValues(Solver solver) {
    this.solver = solver;
  }

  /** What a field is known to hold so far. The reader runs again if that changes. */
  Value read(VarSymbol field, Member reader, boolean mutable) {
    Content content = content(field);
    boolean thorough = solver.isThorough(reader);
    if (content.readers.isEmpty() || (thorough && !content.thorough)) {
      content.thorough = thorough;
      for (Member writer :
          Iterables.concat(
              solver.index.assignersOf(field), mutable ? solver.index.usersOf(field) : List.of())) {
        if (writer.file == reader.file) {
          solver.want(writer, thorough && CommandNames.isCommandOrProgram(field.name.toString()));
        }
      }
    }
    content.readers.add(reader);
    return content.value;
  }

  /** Adds what one run has put in a field, as a value without references. */
  void add(VarSymbol field, Value value, boolean growable, Member writer) {
    Content content = content(field);
    if (Value.same(Value.join(content.value, value), content.value)
        && (content.growable || !growable)) {
      return;
    }
    int writes = content.writes.merge(writer, 1, Integer::sum);
    UnaryOperator<Text> store =
        text ->
            (writes > MAX_WRITES
                    ? text.trace(Origin::untraced)
                    : value instanceof WordList ? text.trace(FieldValues::inList) : text)
                .stored();
    Text text = store.apply(Text.from(value));
    boolean spreading =
        !Text.from(content.value).origins().covers(text.origins())
            || (growable && !content.growable);
    if (!spreading && writes > MAX_WRITES) {
      return;
    }
    boolean command = isForCommands(value);
    if (spreading || command || content.value instanceof Value.None) {
      content.readers.forEach(solver::rerun);
    }
    if (command) {
      solver.index.usersOf(field).stream()
          .filter(user -> user.file == writer.file)
          .forEach(user -> solver.want(user, true));
    }
    // Of a list that has grown too large, only what is not constant in it is kept.
    boolean large = value instanceof WordList words && !words.hasAtMost(MAX_NODES);
    content.value =
        Value.join(
            content.value, large ? WordList.anyOf(text.notAnOption()) : Value.map(value, store));
    content.growable |= growable;
  }

  /** Whether a value's constants could change how a command is read. */
  private static boolean isForCommands(Value value) {
    if (value instanceof Value.ScriptOutput output) {
      return output.file() == null;
    }
    Text text = Text.from(value instanceof WordList words ? words.element() : value);
    return text.shapes().stream()
        .anyMatch(shape -> shape.startsWith("-") || CommandText.programIn(shape) != null);
  }

  /** The elements of a list come by many ways. Only those of commands are worth telling apart. */
  private static Origin inList(Origin origin) {
    Handover call = origin.handover();
    Parameter parameter = origin.parameter();
    String name = call != null ? call.name() : parameter != null ? parameter.name() : "";
    return origin.isCut()
            || (origin.bulk() && !origin.pasted())
            || CommandNames.isCommandPart(name)
            || CommandNames.isAnyWord(name)
        ? origin
        : origin.untraced();
  }

  /** Whether the field may hold a collection or a builder that its readers can add to. */
  boolean isGrowable(Symbol field) {
    return content(field).growable;
  }

  private Content content(Symbol field) {
    return fields.computeIfAbsent(field, _ -> new Content());
  }
}
