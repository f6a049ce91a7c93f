package dev.safeexec.errorprone.sinks;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import dev.safeexec.errorprone.support.Tables;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The library methods that take commands: the rows of {@code sinks.txt}, which explains them. */
public final class SinkTable {

  /** Which arguments hold the command. */
  public enum Input {
    LINE,
    SCRIPT,
    WORD,
    ARGV,
    WORDS,
    EITHER,
    NONE
  }

  /** What a method does with them. */
  public enum Effect {
    RUN,
    SET,
    ADD,
    PREPEND,
    PROGRAM,
    CLEAR,
    SHARE,
    DERIVE,
    CHECKED,
    POLICE,
    VIEW,
    START,
    FEED
  }

  /** One row, for one method name. */
  public record Sink(String owner, Input input, Set<Effect> effects, @Nullable String fix) {
    public boolean does(Effect effect) {
      return effects.contains(effect);
    }

    public boolean builds() {
      return does(Effect.SET)
          || does(Effect.ADD)
          || does(Effect.PREPEND)
          || does(Effect.PROGRAM)
          || does(Effect.CLEAR);
    }
  }

  /** A row that fits a method, and the positions of the parameters that it is about. */
  public record Match(Sink sink, List<Integer> parameters) {}

  private final Map<String, List<Sink>> byMethod = new HashMap<>();
  private final Set<String> builders = new HashSet<>();

  public SinkTable() {
    for (String row : Tables.rows("sinks.txt")) {
      List<String> columns = Tables.WORDS.splitToList(row);
      String input = columns.get(2);
      Set<Effect> effects = EnumSet.noneOf(Effect.class);
      for (String effect : Tables.COMMAS.split(columns.get(3))) {
        effects.add(Effect.valueOf(Ascii.toUpperCase(effect)));
      }
      Sink sink =
          new Sink(
              columns.get(0),
              input.equals("-") ? Input.NONE : Input.valueOf(Ascii.toUpperCase(input)),
              effects,
              Iterables.get(columns, 4, null));
      for (String method : Tables.COMMAS.split(columns.get(1))) {
        String name = method.equals("new") ? "<init>" : method;
        byMethod.computeIfAbsent(name, _ -> new ArrayList<>()).add(sink);
      }
      if (sink.builds()) {
        builders.add(sink.owner());
      }
    }
  }

  /** The classes whose instances hold the words of a command. */
  public Set<String> builders() {
    return builders;
  }

  public @Nullable Match find(MethodSymbol method, TypeKinds kinds) {
    for (Sink sink : byMethod.getOrDefault(method.name.toString(), List.of())) {
      // A subclass's constructor is its own business, until it calls the one in the table.
      boolean owns =
          method.isConstructor()
              ? method.owner.getQualifiedName().contentEquals(sink.owner())
              : kinds.is(method.owner.type, sink.owner());
      if (owns) {
        List<Integer> parameters = parameters(sink, method.type.getParameterTypes(), kinds);
        boolean fits =
            sink.input() == Input.NONE
                ? !sink.does(Effect.VIEW) || kinds.of(method.getReturnType()) != TypeKinds.Kind.TEXT
                : !parameters.isEmpty();
        if (fits) {
          return new Match(sink, parameters);
        }
      }
    }
    return null;
  }

  private static List<Integer> parameters(Sink sink, List<Type> types, TypeKinds kinds) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Type type = types.get(i);
      boolean word =
          kinds.isString(type)
              || kinds.is(type, "java.io.File")
              || kinds.is(type, "java.nio.file.Path")
              || kinds.of(type) == TypeKinds.Kind.LAUNCHER;
      boolean wanted =
          switch (sink.input()) {
            case LINE -> i == 0 && kinds.isString(type);
            case SCRIPT -> i == 0 && kinds.of(type) == TypeKinds.Kind.TEXT;
            case WORD -> i == 0 && word;
            case EITHER -> i == types.size() - 1 && kinds.isStrings(type);
            case ARGV -> found.isEmpty() && kinds.isStrings(type);
            case WORDS -> word || kinds.isStrings(type);
            case NONE -> false;
          };
      if (wanted) {
        found.add(i);
      }
    }
    return found;
  }
}
