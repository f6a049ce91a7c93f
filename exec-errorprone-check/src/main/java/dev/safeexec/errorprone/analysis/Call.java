package dev.safeexec.errorprone.analysis;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import dev.safeexec.errorprone.values.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call with its receiver and arguments evaluated.
 *
 * @param tree an invocation, a {@code new}, or a method reference that is being applied
 * @param spread whether the last arguments are the elements of a variable-arity parameter
 * @param type the type of the result
 */
public record Call(
    ExpressionTree tree,
    MethodSymbol method,
    Value receiver,
    List<Argument> arguments,
    boolean spread,
    Type type) {

  /** An argument's value and where it is written. */
  public record Argument(Value value, ExpressionTree tree) {}

  public String name() {
    return method.isConstructor() ? "new" : method.name.toString();
  }

  public String owner() {
    return method.owner.getQualifiedName().toString();
  }

  public int size() {
    return arguments.size();
  }

  /** An argument's value, or none if there are fewer. */
  public Value value(int index) {
    return index >= 0 && index < size() ? arguments.get(index).value() : Value.NONE;
  }

  public ExpressionTree expression(int index) {
    return arguments.get(index).tree();
  }

  public List<Argument> from(int index) {
    return arguments.subList(Math.min(index, size()), size());
  }

  /** The declared type of the parameter that an argument goes to. */
  public Type parameterType(int index) {
    List<Type> types = method.type.getParameterTypes();
    return types.get(Math.min(index, types.size() - 1));
  }

  public boolean isSpread(int index) {
    return spread && index >= method.type.getParameterTypes().size() - 1;
  }

  /** The arguments that go to one parameter. */
  public List<Argument> given(int parameter) {
    return isSpread(parameter) ? from(parameter) : from(parameter).stream().limit(1).toList();
  }

  /** The value of an argument that is a constant {@code int}. */
  public @Nullable Integer number(int index) {
    return index < size() ? ASTHelpers.constValue(expression(index), Integer.class) : null;
  }
}
