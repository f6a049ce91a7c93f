package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The engine's way into this package. */
public final class Confinements {
  private Confinements() {}

  /**
   * Prepares the sandbox and the limits of a process that has either, or refuses them.
   *
   * @param terminal the device that the child will open as its terminal, if it has one
   */
  @SuppressWarnings("DoNotCallSuggester")
  public static Confinement open(ProcessSpec spec, @Nullable Path terminal) throws LaunchException {
    throw LaunchException.unsupported("sandboxes and limits are not available.");
  }
}
