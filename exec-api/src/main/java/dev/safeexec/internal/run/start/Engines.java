package dev.safeexec.internal.run.start;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.linux.LinuxEngine;
import dev.safeexec.internal.os.portable.PortableEngine;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Chooses the engine, at first use. */
public final class Engines {
  private static final String PROPERTY = "safeexec.engine";

  /** Written under the class's monitor. */
  private static volatile @Nullable Engine chosen;

  private Engines() {}

  /**
   * Returns the engine in use.
   *
   * @throws IllegalStateException if the system property asks for one that cannot be had
   */
  public static Engine current() {
    Engine engine = chosen;
    return engine != null ? engine : choose();
  }

  private static synchronized Engine choose() {
    Engine engine = chosen;
    if (engine == null) {
      engine = create(System.getProperty(PROPERTY, ""));
      chosen = engine;
    }
    return engine;
  }

  private static Engine create(String wanted) {
    if (wanted.equals("portable")) {
      return new PortableEngine("-D" + PROPERTY + "=portable asks for it");
    }
    if (!wanted.isEmpty() && !wanted.equals("linux")) {
      throw new IllegalStateException(
          PROPERTY + " must be linux or portable, not " + MessageText.escape(wanted) + ".");
    }
    try {
      return LinuxEngine.probe();
    } catch (IOException | LinkageError | SecurityException e) {
      String reason = "the linux engine is unavailable: " + explain(e);
      if (!wanted.isEmpty()) {
        throw new IllegalStateException("-D" + PROPERTY + "=linux was given, but " + reason, e);
      }
      return new PortableEngine(reason);
    }
  }

  private static String explain(Throwable failure) {
    Throwable cause =
        failure instanceof ExceptionInInitializerError && failure.getCause() != null
            ? failure.getCause()
            : failure;
    if (cause instanceof IllegalCallerException) {
      return "native access is denied. Allow it with --enable-native-access=dev.safeexec, or ALL-UNNAMED on the class path";
    }
    if (cause instanceof NoClassDefFoundError) {
      return "JNA is missing or failed to load (" + cause.getMessage() + ")";
    }
    return cause instanceof IOException
        ? String.valueOf(cause.getMessage())
        : "the C library could not be bound (" + cause + ")";
  }
}
