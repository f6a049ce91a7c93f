package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes fields. A field holds whatever the unit ever gives it, in any instance, and is
 * not constant if other units can change it.
 */
final class Fields {
  private static final Pattern HARMLESS_ANNOTATION =
      Pattern.compile(
          ".*(Null|null|SuppressWarnings|GuardedBy|Deprecated|LazyInit|VisibleForTesting).*");
  private static final Set<String> SEPARATORS =
      Tables.words("separator separatorChar pathSeparator pathSeparatorChar");
  private static final int MAX_UNITS_DEEP = 8;

  private record Held(VarSymbol field, ObjectRef object) {}

  private final Interpreter in;
  private final FieldValues values;
  private final Map<Symbol, Integer> slots = new HashMap<>();

  /** The objects in fields that the current entry has reached, and so may have changed. */
  private final List<Held> held = new ArrayList<>();

  private final Map<Symbol, Value> imported = new HashMap<>();
  private int unitsDeep;

  Fields(Interpreter in, FieldValues values) {
    this.in = in;
    this.values = values;
  }

  static @Nullable VarSymbol named(Symbol type, com.sun.tools.javac.util.Name name) {
    return (VarSymbol) type.members().findFirst(name, member -> member instanceof VarSymbol);
  }

  boolean hasObjects() {
    return !held.isEmpty();
  }

  /** The result of a record's implicit accessor, or null if the call is not to one. */
  @Nullable Value component(Call call) {
    Symbol owner = call.method().owner;
    if (owner.getKind() != ElementKind.RECORD
        || call.size() > 0
        || in.unit.declarationOf(owner) == null) {
      return null;
    }
    VarSymbol field = named(owner, call.method().name);
    return field == null ? null : read(field, call.tree());
  }

  Value read(VarSymbol symbol, ExpressionTree use) {
    VarSymbol field = (VarSymbol) symbol.baseSymbol();
    VariableTree declaration = in.unit.variables.get(field);
    if (in.kinds.of(field.type) == TypeKinds.Kind.SAFE) {
      return Text.SAFE;
    }
    if (declaration == null) {
      return fromOtherUnit(field, use);
    }
    if (isPrivateFunction(declaration)) {
      return in.closures.create(declaration.getInitializer());
    }
    if (!in.kinds.isFollowed(field.type)) {
      return in.foreign(use).waive(Rule.suppressedOn(field));
    }
    Integer slot = slots.get(field);
    if (slot != null && in.heap.store.get(slot) instanceof ObjectRef object) {
      return object;
    }
    Value value = values.get(field);
    if (isOpen(field, declaration)) {
      value = Value.join(value, in.foreign(use));
    }
    value = in.suppress(in.conform(value, field.type, use), field);
    if (value instanceof ObjectRef object) {
      object.cells().forEach(cell -> cell.copyOfField = true);
      return hold(field, values.isGrowable(field) ? object : object.asFixed());
    }
    return value;
  }

  /** Whether a field is a lambda that only this unit uses, and that is run where it is used. */
  boolean isPrivateFunction(VariableTree declaration) {
    VarSymbol field = ASTHelpers.getSymbol(declaration);
    return declaration.getInitializer() instanceof LambdaExpressionTree
        && field.isPrivate()
        && isFinal(field)
        && in.unit.used.contains(field);
  }

  private boolean isOpen(VarSymbol field, VariableTree declaration) {
    if (values.gaveUp()
        || (!field.isPrivate()
            && !EntryPoints.isHidden(field.enclClass())
            && (!isFinal(field) || values.isGrowable(field)))) {
      return true;
    }
    if (isFinal(field)) {
      return false;
    }
    // A framework fills in a field that has its annotation, or that the code never assigns.
    return (declaration.getInitializer() == null && !in.unit.assigned.contains(field))
        || field.getRawAttributes().stream()
            .anyMatch(
                annotation -> !HARMLESS_ANNOTATION.matcher(annotation.type.tsym.name).matches());
  }

  private static boolean isFinal(VarSymbol field) {
    return (field.flags() & Flags.FINAL) != 0;
  }

  /** A static final field of another source file is constant if its initializer is. */
  private Value fromOtherUnit(VarSymbol field, ExpressionTree use) {
    if (TypeKinds.isLibrary(field)) {
      boolean separator = SEPARATORS.contains(field.name.toString());
      return separator
          ? Text.of(field.name.toString().startsWith("path") ? ":" : "/")
          : in.foreign(use);
    }
    if (field.isStatic()
        && isFinal(field)
        && unitsDeep < MAX_UNITS_DEEP
        && !imported.containsKey(field)) {
      imported.put(field, Value.NONE);
      if (in.analysis.trees.getTree(field) instanceof JCTree.JCVariableDecl declaration
          && declaration.init != null
          && declaration.init.type != null
          && (in.kinds.isString(field.type) || in.kinds.isStrings(field.type))) {
        unitsDeep++;
        Value value = in.findings.ignoring(() -> in.evaluate(declaration.init));
        unitsDeep--;
        boolean growable = value instanceof ObjectRef object && !object.fixed();
        Value content = Value.waive(in.heap.snapshot(value), Rule.suppressedOn(field));
        if (!growable && Text.from(content).isConstant()) {
          imported.put(field, content);
        }
      }
    }
    Value known = imported.getOrDefault(field, Value.NONE);
    return known instanceof Value.None ? in.foreign(use).waive(Rule.suppressedOn(field)) : known;
  }

  void write(VarSymbol symbol, Value assigned, Tree site) {
    VarSymbol field = (VarSymbol) symbol.baseSymbol();
    Value value = in.suppress(assigned, field);
    in.closures.escape(value);
    if (!in.unit.variables.containsKey(field) || !in.kinds.isFollowed(field.type)) {
      in.escapes.release(value, site);
    } else if (value instanceof ObjectRef object) {
      if (!object.fixed()) {
        values.markGrowable(field);
      }
      hold(field, object);
    } else {
      values.add(field, value instanceof Value.Closure ? in.foreign(site) : value);
    }
  }

  private ObjectRef hold(VarSymbol field, ObjectRef object) {
    in.heap.set(slots.computeIfAbsent(field, unused -> in.heap.newSlot()), object);
    held.add(new Held(field, object));
    return object;
  }

  /** Records what the objects in fields hold at the end of an entry. */
  void publish(Tree entry) {
    for (Held each : held) {
      in.launches.checkBuilt(each.object(), entry);
      boolean untouched =
          each.object().cells().stream()
              .allMatch(cell -> cell.copyOfField && Heap.peek(cell, in.heap.store) == cell.initial);
      if (!untouched) {
        values.add(each.field(), in.heap.snapshot(each.object()));
      }
    }
    held.clear();
  }
}
