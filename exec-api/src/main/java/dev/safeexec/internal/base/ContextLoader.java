package dev.safeexec.internal.base;

import org.jspecify.annotations.Nullable;

/**
 * Hides the caller's context class loader from threads that the JDK starts on our behalf. They
 * inherit it and linger, which keeps a redeployed application from being collected.
 */
public final class ContextLoader {
  private ContextLoader() {}

  /** Returns what to pass to {@link #restore}. */
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public static @Nullable ClassLoader hide() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (context == null || context == ClassLoader.getSystemClassLoader()) {
      return null;
    }
    Thread.currentThread().setContextClassLoader(null);
    return context;
  }

  public static void restore(@Nullable ClassLoader hidden) {
    if (hidden != null) {
      Thread.currentThread().setContextClassLoader(hidden);
    }
  }
}
