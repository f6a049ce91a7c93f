package dev.safeexec.internal.os.unix;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Threads;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Handles a signal for a while, unless the application handles it. {@code sun.misc.Signal} is used
 * by reflection, as naming it is a warning that cannot be suppressed.
 */
public final class SignalHook implements InvocationHandler {
  private final String name;
  private final Runnable action;

  // Guarded by this.
  private @Nullable Object signal;
  private @Nullable Object handler;
  private @Nullable Method replace;
  private @Nullable Method deliver;
  private @Nullable Object former;
  private boolean installed;

  /** Takes a signal, named as in {@code INT}, and what to do about it on a thread of its own. */
  public SignalHook(String name, Runnable action) {
    this.name = name;
    this.action = action;
  }

  /** Starts to handle it, if it has the default action or the JVM's own handler, which exits. */
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public synchronized void install() {
    if (installed) {
      return;
    }
    try {
      bind();
      // Replacing the handler is the only way to learn what it is.
      Object found = swap(handler);
      former = found == handler ? former : found;
      String description = String.valueOf(former);
      installed = description.equals("SIG_DFL") || description.startsWith("java.lang.Terminator");
      if (!installed) {
        swap(former);
      }
    } catch (ReflectiveOperationException unavailable) {
      // As under -Xrs, or in a runtime without jdk.unsupported. The signal keeps its usual effect.
    }
  }

  /** Puts back what was there, unless the application has installed a handler meanwhile. */
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public synchronized void remove() {
    try {
      if (installed) {
        Object found = swap(former);
        if (found != handler) {
          swap(found);
        }
        installed = false;
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The handler could be installed before", e);
    }
  }

  public synchronized boolean isInstalled() {
    return installed;
  }

  /** Runs the handler that was there before, which may never return. */
  public void runFormer() {
    Object target;
    Object argument;
    Method method;
    synchronized (this) {
      target = former;
      argument = signal;
      method = Objects.requireNonNull(deliver);
    }
    try {
      method.invoke(target, argument);
    } catch (ReflectiveOperationException e) {
      Threads.report(e);
    }
  }

  private void bind() throws ReflectiveOperationException {
    if (handler == null) {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      signal = signalType.getConstructor(String.class).newInstance(name);
      replace = signalType.getMethod("handle", signalType, handlerType);
      deliver = handlerType.getMethod("handle", signalType);
      handler =
          Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handlerType}, this);
    }
  }

  @CanIgnoreReturnValue
  private Object swap(@Nullable Object next) throws ReflectiveOperationException {
    return Objects.requireNonNull(replace).invoke(null, signal, next);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> "safe-exec's handler of SIG" + name;
      default -> {
        action.run();
        yield null;
      }
    };
  }
}
