package dev.safeexec.internal.base;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * A handler of ours for one of the JVM's signals. {@code sun.misc.Signal} is used by reflection, as
 * naming it is a warning that cannot be suppressed, so other handlers are plain objects here.
 *
 * <p>Its methods throw where a signal cannot be handled: under {@code -Xrs}, or SIGHUP on Windows.
 */
public final class JvmSignal implements InvocationHandler {
  private final String name;
  private final Runnable action;
  private final Object signal;
  private final Object handler;
  private final Method replace;
  private final Method deliver;

  /** Takes a signal, named as in {@code INT}, and what to do about it on a thread of its own. */
  public JvmSignal(String name, Runnable action) throws ReflectiveOperationException {
    this.name = name;
    this.action = action;
    Class<?> signalType = Class.forName("sun.misc.Signal");
    Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    signal = signalType.getConstructor(String.class).newInstance(name);
    replace = signalType.getMethod("handle", signalType, handlerType);
    deliver = handlerType.getMethod("handle", signalType);
    handler =
        Proxy.newProxyInstance(
            JvmSignal.class.getClassLoader(), new Class<?>[] {handlerType}, this);
  }

  /** Installs our handler, and returns the one that was there. */
  @CanIgnoreReturnValue
  public Object install() throws ReflectiveOperationException {
    return restore(handler);
  }

  /** Installs a handler that was there earlier, and returns the one that it replaces. */
  @CanIgnoreReturnValue
  public Object restore(@Nullable Object other) throws ReflectiveOperationException {
    return replace.invoke(null, signal, other);
  }

  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public boolean isOurs(Object some) {
    return some == handler;
  }

  /** Runs another handler, which may never return. */
  public void passTo(@Nullable Object other) {
    try {
      deliver.invoke(other, signal);
    } catch (ReflectiveOperationException e) {
      Threads.report(e);
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "equals" -> isOurs(arguments[0]);
      case "hashCode" -> hashCode();
      case "toString" -> "safe-exec's handler of SIG" + name;
      default -> {
        action.run();
        yield null;
      }
    };
  }
}
