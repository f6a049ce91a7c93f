package dev.safeexec.internal.os;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * What a sandboxed process may touch, besides what every sandbox allows.
 *
 * @param layers one or more; an act must be granted by each of them
 */
public record SandboxSpec(List<Layer> layers) {
  /**
   * At the end of an argument, this stands for the private directory. It is random, so that no
   * value from outside can be taken for it.
   */
  public static final String HOME =
      "<home-" + Long.toHexString(new SplittableRandom().nextLong()) + ">";

  /** The grants of one sandbox. Paths are absolute. */
  public record Layer(
      List<Path> readable, List<Path> writable, Set<Integer> ports, boolean network) {}
}
