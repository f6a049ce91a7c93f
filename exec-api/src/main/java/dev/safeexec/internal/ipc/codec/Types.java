package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.Type;

/** Reads message types from a class's declaration. */
public final class Types {
  private Types() {}

  /**
   * Returns the type arguments that {@code entry} gives to {@code generic}, through any number of
   * superclasses and interfaces.
   *
   * @throws IllegalArgumentException if the declaration leaves one open
   */
  public static Type[] arguments(Class<?> entry, Class<?> generic) {
    ResolvedType found = ResolvedType.of(entry).as(generic);
    if (found == null) {
      throw new IllegalArgumentException(
          entry.getName() + " does not implement " + generic.getSimpleName() + ".");
    }
    Type[] arguments = new Type[generic.getTypeParameters().length];
    for (int i = 0; i < arguments.length; i++) {
      ResolvedType argument = found.argument(i);
      if (argument.isOpen()) {
        throw new IllegalArgumentException(
            entry.getName()
                + " does not say which type is "
                + generic.getTypeParameters()[i].getName()
                + " in "
                + generic.getSimpleName()
                + ". Name actual types in its declaration, or in that of a subclass.");
      }
      arguments[i] = argument.isPlain() ? argument.raw : argument;
    }
    return arguments;
  }
}
