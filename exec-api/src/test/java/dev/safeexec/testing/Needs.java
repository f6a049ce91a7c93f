package dev.safeexec.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Skips a test that this machine cannot run, or fails it where the variable CI is set. */
public final class Needs {
  private Needs() {}

  /** Returns the program's place on the PATH. */
  public static Path program(String name) {
    var found =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .map(directory -> Path.of(directory, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), name + " on the PATH");
    return found.orElseThrow();
  }

  /** Goes on only if the requirement is met. */
  public static void that(boolean met, String requirement) {
    if (!met && System.getenv("CI") != null) {
      throw new AssertionError("CI must provide " + requirement);
    }
    assumeTrue(met, "This test needs " + requirement);
  }
}
