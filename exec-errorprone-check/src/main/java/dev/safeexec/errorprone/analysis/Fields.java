package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.util.Name;
import dev.safeexec.errorprone.index.SourceIndex;
import dev.safeexec.errorprone.index.Visibility;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes fields. A field holds whatever its file ever gives it, in any instance, and is
 * not constant if other files or a framework can change it.
 */
final class Fields {
  private static final Set<String> SEPARATORS =
      Tables.words("separator separatorChar pathSeparator pathSeparatorChar");

  private record Held(VarSymbol field, ObjectRef object, Tree site) {}

  private final Interpreter in;
  private final FieldValues values;
  private final Map<Symbol, Integer> slots = new HashMap<>();

  /** The objects in fields that this run has reached, and so may have changed. */
  private final List<Held> held = new ArrayList<>();

  private final Map<VarSymbol, Value> written = new LinkedHashMap<>();
  private final Set<VarSymbol> growable = new HashSet<>();

  private boolean holdsCommand;

  Fields(Interpreter in) {
    this.in = in;
    this.values = in.solver.fields;
  }

  static @Nullable VarSymbol named(Symbol type, Name name) {
    return (VarSymbol) type.members().findFirst(name, member -> member instanceof VarSymbol);
  }

  /**
   * Whether the run has reached a field whose object may be a command, which any helper could add
   * to.
   */
  boolean holdsCommand() {
    return holdsCommand;
  }

  /**
   * The result of a record's accessor that has no code to follow, or null if the call is not to
   * one.
   */
  @Nullable Value component(Call call) {
    Symbol owner = call.method().owner;
    if (owner.getKind() != ElementKind.RECORD
        || call.size() > 0
        || in.solver.index.member(call.method()) != null) {
      return null;
    }
    VarSymbol field = named(owner, call.method().name);
    return field == null ? null : read(field, Value.NONE, call.tree());
  }

  /** Whether a field of an object is the list in which that very builder gathers its words. */
  private boolean isWordsOf(VarSymbol field, Value object) {
    return object instanceof ObjectRef && field.equals(in.kinds.wordsField(field.owner.type));
  }

  Value read(VarSymbol symbol, Value object, Tree use) {
    VarSymbol field = (VarSymbol) symbol.baseSymbol();
    VariableTree declaration = in.unit.variables.get(field);
    if (in.kinds.of(field.type) == TypeKinds.Kind.SAFE) {
      return Text.SAFE;
    }
    if (isWordsOf(field, object)) {
      return in.suppress(object, field);
    }
    if (declaration != null && SourceIndex.isPrivateFunction(declaration)) {
      in.solver.markInlined(field);
      return in.waiving(
          in.unit.suppressedAround(field), () -> in.closures.create(declaration.getInitializer()));
    }
    if (TypeKinds.isLibrary(field) && SEPARATORS.contains(field.name.toString())) {
      return Text.of(field.name.toString().startsWith("path") ? ":" : "/");
    }
    if (!in.kinds.isFollowed(field.type)) {
      return in.foreign(use).waive(in.unit.suppressedOn(field));
    }
    Integer slot = slots.get(field);
    if (slot != null && in.heap.store.get(slot) instanceof ObjectRef known) {
      return known;
    }
    Value value =
        declaration == null ? in.summaries.read(field, use) : ownField(field, declaration, use);
    value = in.suppress(in.conform(value, field.type, use), field);
    if (value instanceof ObjectRef content) {
      content.cells().forEach(cell -> cell.copyOfField = true);
      return hold(
          field,
          declaration == null || values.isGrowable(field) ? content : content.asFixed(),
          use);
    }
    return value;
  }

  private Value ownField(VarSymbol field, VariableTree declaration, Tree use) {
    boolean mutable = in.kinds.of(field.type) != TypeKinds.Kind.TEXT;
    boolean isFinal = Visibility.isFinal(field);
    boolean followed =
        in.solver.isThorough(in.member)
            || (isFinal
                && (field.isStatic()
                    || field.owner.isEnum()
                    || (!mutable && declaration.getInitializer() != null)))
            || CommandNames.isCommandOrProgram(field.name.toString());
    if (!followed) {
      return in.foreign(use);
    }
    Value value = values.read(field, in.member, mutable);
    if (!field.isPrivate()
        && !Visibility.isHidden(field.enclClass())
        && (!isFinal || values.isGrowable(field))) {
      Parameter assignments =
          new Parameter(
              List.of(in.solver.index.key(field)),
              0,
              field.name.toString(),
              true,
              Parameter.Via.FIELD);
      return Value.join(value, Text.foreign(Origin.of(use, assignments)).waive(in.waived));
    }
    // A framework also fills in a field that the code never assigns.
    boolean unassigned =
        !isFinal && declaration.getInitializer() == null && !in.unit.assigned.contains(field);
    return unassigned || Visibility.isManaged(field) ? Value.join(value, in.foreign(use)) : value;
  }

  void write(VarSymbol symbol, Value object, Value assigned, Tree site) {
    VarSymbol field = (VarSymbol) symbol.baseSymbol();
    Value value = in.suppress(assigned, field);
    in.closures.escape(value);
    if (isWordsOf(field, object)) {
      WordList words = in.heap.words(value);
      in.sequences.update(object, old -> words);
    } else if (!in.unit.variables.containsKey(field) || !in.kinds.isFollowed(field.type)) {
      in.summaries.assign(field, value, site);
      in.escapes.release(value, site);
    } else if (value instanceof ObjectRef content) {
      if (!content.fixed()) {
        growable.add(field);
      }
      hold(field, content, site);
    } else {
      written.merge(field, value instanceof Value.Closure ? in.foreign(site) : value, Value::join);
    }
  }

  private ObjectRef hold(VarSymbol field, ObjectRef object, Tree site) {
    in.heap.set(slots.computeIfAbsent(field, _ -> in.heap.newSlot()), object);
    held.add(new Held(field, object, site));
    holdsCommand |=
        in.kinds.of(field.type) == TypeKinds.Kind.LAUNCHER
            || CommandNames.isCommandPart(field.name.toString());
    return object;
  }

  /** Checks the objects in fields at the end of an entry, and notes what they hold. */
  void finish() {
    for (Held each : List.copyOf(held)) {
      boolean untouched =
          each.object().cells().stream()
              .allMatch(cell -> cell.copyOfField && !in.heap.hasChanged(cell));
      boolean own = in.unit.variables.containsKey(each.field());
      if (own || !untouched) {
        in.launches.checkBuilt(each.object(), each.site());
      }
      Value content = in.heap.snapshot(each.object());
      if (!untouched && own) {
        written.merge(each.field(), content, Value::join);
      } else if (!untouched) {
        // What the field held before was checked where it was added.
        Value added =
            Value.map(
                content,
                text ->
                    text.keep(origin -> !each.field().equals(ASTHelpers.getSymbol(origin.tree()))));
        in.summaries.assign(each.field(), added, each.site());
      }
    }
    held.clear();
    holdsCommand = false;
  }

  /** Hands what this run has put in fields to their readers. */
  void publish() {
    written.forEach(
        (field, value) -> values.add(field, value, growable.contains(field), in.member));
  }
}
