package dev.safeexec.internal.run.start;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.LinuxEngine;
import dev.safeexec.internal.os.portable.PortableEngine;
import dev.safeexec.internal.os.windows.WindowsEngine;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the engine, at first use. The choice holds for the JVM's life, so none is made during a
 * shortage of descriptors or memory: that call fails, and the next one tries again.
 */
public final class Engines {
  private static final String PROPERTY = "safeexec.engine";

  /** Written under the class's monitor. */
  private static volatile @Nullable Engine chosen;

  private Engines() {}

  /**
   * Returns the engine in use.
   *
   * @throws IllegalStateException if the system property asks for one that cannot be had, or a
   *     shortage keeps it from being chosen just now
   */
  public static Engine current() {
    try {
      return forLaunch();
    } catch (LaunchException shortage) {
      throw new IllegalStateException(
          "Cannot choose an engine yet: " + shortage.getMessage(), shortage);
    }
  }

  /** As {@link #current}, but a shortage is the failure of the launch that met it. */
  public static Engine forLaunch() throws LaunchException {
    Engine engine = chosen;
    return engine != null ? engine : choose();
  }

  private static synchronized Engine choose() throws LaunchException {
    Engine engine = chosen;
    if (engine == null) {
      engine = create(System.getProperty(PROPERTY, ""));
      chosen = engine;
    }
    return engine;
  }

  private static Engine create(String wanted) throws LaunchException {
    if (wanted.equals("portable")) {
      return new PortableEngine("-D" + PROPERTY + "=portable asks for it");
    }
    String name = !wanted.isEmpty() ? wanted : File.separatorChar == '\\' ? "windows" : "linux";
    if (!name.equals("linux") && !name.equals("windows")) {
      throw new IllegalStateException(
          PROPERTY + " must be linux, windows or portable, not " + MessageText.escape(name) + ".");
    }
    try {
      return name.equals("linux") ? LinuxEngine.probe() : WindowsEngine.probe();
    } catch (IOException | LinkageError | SecurityException | IllegalCallerException e) {
      String reason = "the " + name + " engine is unavailable: " + explain(e);
      if (!wanted.isEmpty()) {
        throw new IllegalStateException(
            "-D" + PROPERTY + "=" + wanted + " was given, but " + reason, e);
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

    return cause instanceof IOException
        ? String.valueOf(cause.getMessage())
        : "the system's library could not be bound (" + cause + ")";
  }
}
