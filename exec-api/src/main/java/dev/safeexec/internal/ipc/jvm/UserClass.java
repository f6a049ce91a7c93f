package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.Types;
import dev.safeexec.internal.ipc.codec.WireFormat;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's class that a forked JVM runs, with the encodings of its declared message types. */
public final class UserClass {
  private final ForkApi api;
  private final Class<?> type;
  private final Class<?> role;
  private final Constructor<?> constructor;
  private final List<WireFormat<?>> formats = new ArrayList<>();

  private UserClass(Class<?> type, Class<?> role, ForkApi api) {
    this.api = api;
    this.type = type;
    this.role = role;
    this.constructor = constructor(type);
    for (Type argument : Types.arguments(type, role)) {
      formats.add(WireFormat.of(argument, type, api));
    }
  }

  /**
   * Examines a class without running any of its code.
   *
   * @param role the interface that it implements, whose type arguments are the input and the output
   * @throws IllegalArgumentException if another JVM could not create it, or carry its messages
   */
  public static UserClass of(Class<?> type, Class<?> role, ForkApi api) {
    return new UserClass(type, role, api);
  }

  private static Constructor<?> constructor(Class<?> type) {
    String remedy = " Use a top-level or static class with a constructor without arguments.";
    if (type.isHidden() || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(
          type.getName() + " is abstract or a lambda, so another JVM cannot create it." + remedy);
    }
    Constructor<?> constructor;
    try {
      constructor = type.getDeclaredConstructor();
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be created in another JVM." + remedy, e);
    }
    if (!constructor.trySetAccessible()) {
      throw new IllegalArgumentException(
          type.getName()
              + " is closed to this library. Add this line to the module-info.java of "
              + type.getModule().getName()
              + ": opens "
              + type.getPackageName()
              + " to dev.safeexec;");
    }
    return constructor;
  }

  /** The user's class. */
  public Class<?> type() {
    return type;
  }

  /** The encoding of what the forked JVM receives. */
  @SuppressWarnings("unchecked")
  public <T extends @Nullable Object> WireFormat<T> input() {
    return (WireFormat<T>) formats.get(0);
  }

  /** The encoding of what the forked JVM sends. */
  @SuppressWarnings("unchecked")
  public <T extends @Nullable Object> WireFormat<T> output() {
    return (WireFormat<T>) formats.get(1);
  }

  /** The encoding of its role's type argument at this index, from 0. */
  @SuppressWarnings("unchecked")
  public <T extends @Nullable Object> WireFormat<T> format(int index) {
    return (WireFormat<T>) formats.get(index);
  }

  /** Creates an instance, and throws what its constructor throws. */
  public Object create() throws Throwable {
    try {
      return constructor.newInstance();
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  ForkApi api() {
    return api;
  }

  Class<?> role() {
    return role;
  }

  List<WireFormat<?>> formats() {
    return formats;
  }
}
