package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A type with its variables replaced by what they stand for. Equal types have equal names. */
final class ResolvedType implements Type {
  private static final ResolvedType[] NONE = {};

  /** What a raw type, a wildcard or a free variable leaves undeclared. */
  private static final ResolvedType OPEN = new ResolvedType(Object.class, NONE, "?");

  final Class<?> raw;

  /** The type arguments, or the component of an array. Empty for a raw type. */
  private final ResolvedType[] arguments;

  private final String name;

  private ResolvedType(Class<?> raw, ResolvedType[] arguments, String name) {
    this.raw = raw;
    this.arguments = arguments;
    this.name = name;
  }

  static ResolvedType of(Type type) {
    return OPEN.resolve(type);
  }

  private static ResolvedType arrayOf(ResolvedType component) {
    return new ResolvedType(
        component.raw.arrayType(), new ResolvedType[] {component}, component.name + "[]");
  }

  private static ResolvedType parameterized(Class<?> raw, ResolvedType[] arguments) {
    StringBuilder name = new StringBuilder(raw.getName());
    for (int i = 0; i < arguments.length; i++) {
      name.append(i == 0 ? "<" : ", ").append(arguments[i].name);
    }
    return new ResolvedType(
        raw, arguments, name.append(arguments.length > 0 ? ">" : "").toString());
  }

  /** Resolves a type that is written inside this type's declaration. */
  ResolvedType resolve(Type type) {
    if (type instanceof ResolvedType resolved) {
      return resolved;
    }
    if (type instanceof Class<?> plain) {
      return plain.isArray() ? arrayOf(of(plain.getComponentType())) : parameterized(plain, NONE);
    }
    if (type instanceof ParameterizedType generic) {
      Type[] written = generic.getActualTypeArguments();
      ResolvedType[] resolved = new ResolvedType[written.length];
      for (int i = 0; i < written.length; i++) {
        resolved[i] = resolve(written[i]);
      }
      return parameterized((Class<?>) generic.getRawType(), resolved);
    }
    if (type instanceof GenericArrayType array) {
      return arrayOf(resolve(array.getGenericComponentType()));
    }
    if (type instanceof WildcardType wildcard) {
      Type bound = wildcard.getUpperBounds()[0];
      return bound == Object.class ? OPEN : resolve(bound);
    }
    int index = Arrays.asList(raw.getTypeParameters()).indexOf(type);
    return index < 0 ? OPEN : argument(index);
  }

  ResolvedType argument(int index) {
    return index < arguments.length ? arguments[index] : OPEN;
  }

  /** Views this type as one of its supertypes; null if it is none. */
  @Nullable ResolvedType as(Class<?> supertype) {
    if (raw == supertype) {
      return this;
    }
    Class<?>[] interfaces = raw.getInterfaces();
    for (int i = 0; i < interfaces.length; i++) {
      if (supertype.isAssignableFrom(interfaces[i])) {
        return resolve(raw.getGenericInterfaces()[i]).as(supertype);
      }
    }
    Type parent = raw.getGenericSuperclass();
    return parent == null ? null : resolve(parent).as(supertype);
  }

  /** Gives a direct subtype the arguments that follow from this type's own. */
  ResolvedType narrow(Class<?> subtype) {
    TypeVariable<?>[] variables = subtype.getTypeParameters();
    ResolvedType[] inferred = new ResolvedType[variables.length];
    Arrays.fill(inferred, OPEN);
    if (variables.length > 0) {
      for (Type parent : subtype.getGenericInterfaces()) {
        infer(parent, variables, inferred);
      }
      infer(subtype.getGenericSuperclass(), variables, inferred);
    }
    return parameterized(subtype, inferred);
  }

  private void infer(@Nullable Type pattern, TypeVariable<?>[] variables, ResolvedType[] inferred) {
    if (!(pattern instanceof ParameterizedType generic) || generic.getRawType() != raw) {
      return;
    }
    Type[] written = generic.getActualTypeArguments();
    for (int i = 0; i < written.length; i++) {
      int index = Arrays.asList(variables).indexOf(written[i]);
      if (index >= 0) {
        inferred[index] = argument(i);
      } else {
        argument(i).infer(written[i], variables, inferred);
      }
    }
  }

  boolean isOpen() {
    return name.equals(OPEN.name);
  }

  /** Whether the class alone says everything. */
  boolean isPlain() {
    return raw.isArray() ? argument(0).isPlain() : arguments.length == 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResolvedType type && type.raw == raw && type.name.equals(name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
