package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.values.Frame;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives parameters their values, marked with where they come from. */
final class Arguments {
  private final Interpreter in;

  Arguments(Interpreter in) {
    this.in = in;
  }

  /** What the callers of the running method may pass. */
  List<Value> placeholders(MethodTree method) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    List<Value> values = unknown(method.getParameters(), symbol, Parameter.Via.ENTRY);
    for (int i = 0; i < values.size(); i++) {
      VariableTree parameter = method.getParameters().get(i);
      Type type = ASTHelpers.getSymbol(parameter).type;
      values.set(
          i,
          in.kinds.isLibraryBuilder(type)
              ? in.heap.allocate(parameter, WordList.anyOf(Text.of(Shapes.placeholder(i))))
              : in.conform(values.get(i), type, parameter));
    }
    return values;
  }

  /** The words that a builder may hold when the running method is called on it. */
  Value receiver(MethodTree method) {
    Parameter self =
        new Parameter(List.of(), Parameter.RECEIVER, "this", true, Parameter.Via.ENTRY);
    return in.heap.allocate(method, WordList.from(Text.foreign(Origin.of(method, self))));
  }

  /**
   * What code elsewhere may pass to a lambda or a local class's method, which implements a method.
   */
  List<Value> callback(List<? extends Tree> parameters, MethodSymbol method) {
    return unknown(parameters, method, Parameter.Via.CALLBACK);
  }

  private List<Value> unknown(
      List<? extends Tree> parameters, MethodSymbol method, Parameter.Via via) {
    List<Value> values = new ArrayList<>();
    for (Tree tree : parameters) {
      Type type =
          tree instanceof VariableTree variable ? ASTHelpers.getSymbol(variable).type : null;
      if ((type != null && !in.kinds.isFollowed(type)) || TypeKinds.isLibrary(method)) {
        values.add(in.foreign(tree));
      } else {
        boolean exposed = in.unit.isGenerated(method) || in.solver.visibility.isExposed(method);
        String name = tree instanceof VariableTree variable ? nameOf(variable) : "";
        Parameter parameter =
            new Parameter(in.solver.index.keys(method), values.size(), name, exposed, via);
        values.add(Text.foreign(Origin.of(tree, parameter)).waive(in.waived));
      }
    }
    return values;
  }

  /** Arguments as code of this file receives them from a call, which is then on their way. */
  List<Value> handedTo(
      Tree callee, List<? extends VariableTree> parameters, List<Value> values, Tree call) {
    if (in.unit.isGenerated(in.member.symbol)) {
      return values;
    }
    List<Value> handed = new ArrayList<>();
    for (Value value : values) {
      String name = handed.size() < parameters.size() ? nameOf(parameters.get(handed.size())) : "";
      boolean inCommand =
          (value instanceof Text || value instanceof WordList)
              && !Text.from(value).isConstant()
              && Substitution.line(value).looksLikeCommand();
      // The script in "sh", "-c", script is still whole; a word after "ls" is pasted in.
      boolean several =
          value instanceof WordList
              && inCommand
              && Substitution.line(value).origins().all().stream().anyMatch(Origin::pasted);
      handed.add(
          Value.map(
              value,
              text ->
                  text.waive(in.waived)
                      .trace(origin ->
                          (several ? origin.asPasted() : origin)
                              .handedTo(callee, name, call, inCommand))));
    }
    return handed;
  }

  /**
   * A parameter's name, if that can say what text it holds: a {@code File script} holds only a
   * path.
   */
  private String nameOf(VariableTree parameter) {
    Type type = ASTHelpers.getSymbol(parameter).type;
    return in.kinds.is(type, "java.io.File") || in.kinds.is(type, "java.nio.file.Path")
        ? ""
        : parameter.getName().toString();
  }

  /**
   * A result as the caller sees it. Words that a method cut by its own loop were cut by the call.
   */
  static Value returnedFrom(Tree call, Value result) {
    if (result instanceof WordList) {
      return Value.map(
          result,
          word ->
              word.trace(origin ->
                  origin.cut() instanceof MethodTree
                      ? origin.cutBy(call).returnedFrom(call)
                      : origin));
    }
    return result instanceof Text text && !text.isCut()
        ? text.trace(origin -> origin.returnedFrom(call))
        : result;
  }

  /** Declares the parameters of a method or a lambda. Those that callers must keep constant are. */
  void bind(
      List<? extends VariableTree> parameters, List<Value> values, @Nullable MethodSymbol method) {
    Map<Integer, Rule> trusted =
        method == null ? Map.of() : in.analysis.wrappers.parameters(method);
    for (int i = 0; i < parameters.size(); i++) {
      VariableTree parameter = parameters.get(i);
      Value given = i < values.size() ? values.get(i) : in.foreign(parameter);
      in.declare(parameter, trusted.containsKey(i) ? Text.SAFE : given);
    }
  }

  /**
   * What a method's tests have shown of a parameter, if that holds for the caller's variable too.
   */
  @Nullable Text tested(VarSymbol parameter, Frame frame, Store store) {
    Integer slot = frame.slotOf(parameter);
    boolean vouchedFor =
        !in.unit.suppressedOn(parameter).isEmpty()
            || !in.analysis.wrappers.parameters((MethodSymbol) parameter.owner).isEmpty();
    return slot != null
            && !vouchedFor
            && !in.unit.assigned.contains(parameter)
            && store.get(slot) instanceof Text known
        ? known
        : null;
  }

  /** The running method's string parameters that start with no dash in a store. */
  Set<Integer> checked(Frame frame, Store store) {
    Set<Integer> checked = new TreeSet<>();
    List<? extends VariableTree> parameters =
        in.member.tree instanceof MethodTree method ? method.getParameters() : List.of();
    for (int i = 0; i < parameters.size(); i++) {
      VarSymbol parameter = ASTHelpers.getSymbol(parameters.get(i));
      Text known = in.kinds.isString(parameter.type) ? tested(parameter, frame, store) : null;
      if (known != null && !known.origins().has(Rule.OPTION)) {
        checked.add(i);
      }
    }
    return checked;
  }
}
