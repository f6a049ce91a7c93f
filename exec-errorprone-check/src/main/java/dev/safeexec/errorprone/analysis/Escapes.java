package dev.safeexec.errorprone.analysis;

import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Type;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.values.HeapObject;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.regex.Pattern;

/** What may happen to a value that goes to code out of sight. */
public final class Escapes {
  private static final Pattern ONLY_LOOKS =
      Pattern.compile(
          "(log|print|assert|expect|contains|equal|deepEq|isEqual|isNotEqual|compare|startsWith|endsWith|hash|format|join|toString|"
              + "deepToString|valueOf|indexOf|disjoint|mismatch|debug|info|warn|error|trace|fatal|severe|fine|verbose|describe).*|is|eq");

  private static final Pattern ONLY_LOOKING_CLASS =
      Pattern.compile(
          ".*(Log|Logger|Logging|LoggingApi|Assert|Assertions|Subject|Matchers|Exception|Error|Preconditions)");

  private final Interpreter in;

  Escapes(Interpreter in) {
    this.in = in;
  }

  /** Gives a value to code out of sight, which may run it, call it or add to it. */
  public Value release(Value value, Tree site) {
    in.closures.escape(value);
    in.launches.checkBuilt(value, site);
    if (value instanceof ObjectRef ref && !ref.fixed()) {
      Text added = in.foreign(site).notAnOption();
      for (HeapObject cell : ref.cells()) {
        Value content = in.heap.read(cell);
        Word stray = new Word(added, Word.Count.STRAY, site, null);
        in.heap.write(
            cell,
            content instanceof WordList words ? words.plus(stray) : Text.from(content).plus(added));
        in.heap.read(cell);
      }
    }
    return value;
  }

  /**
   * Gives the arguments of a call to a method that is not run here, and that may or may not add
   * unknown text to them.
   */
  void handOver(Call call, boolean mayAdd) {
    boolean onlyLooks =
        in.analysis.onlyLooks.computeIfAbsent(
            call.method(),
            _ ->
                ONLY_LOOKS.matcher(call.name()).matches()
                    || ONLY_LOOKING_CLASS.matcher(call.owner()).matches());
    boolean mayFill =
        TypeKinds.isLibrary(call.method()) ? call.name().equals("drainTo") : !onlyLooks;
    WordList strings = WordList.EMPTY;
    for (int i = 0; i < call.size(); i++) {
      Value value = call.value(i);
      Type type = call.parameterType(i);
      TypeKinds.Kind kind = in.kinds.of(type);
      boolean writable =
          kind == TypeKinds.Kind.BUFFER
              || in.kinds.is(type, "java.lang.Appendable")
              || (mayFill
                  && (in.kinds.is(type, "java.util.Collection")
                      || in.kinds.is(type, "java.util.Map")));
      if ((writable && mayAdd) || !(value instanceof ObjectRef)) {
        release(value, call.tree());
      } else if (onlyLooks) {
        in.heap.snapshot(value);
      } else {
        in.launches.checkBuilt(value, call.tree());
      }
      if (!onlyLooks && (in.kinds.isString(type) || in.kinds.isStrings(type)) && takesArgv(call)) {
        strings = strings.plus(in.sequences.elements(call, i));
      }
    }
    in.launches.checkBuilt(strings, call.tree());
    if (mayAdd && !onlyLooks && in.summaries.isOpaque(call.method())) {
      in.scripts.checkHandedOver(call);
    }
  }

  /** Whether a method ends in an array or a list of strings, as {@code run(program, args)} does. */
  private boolean takesArgv(Call call) {
    return in.kinds.isStrings(call.parameterType(call.size() - 1))
        && !TypeKinds.isLibrary(call.method());
  }
}
