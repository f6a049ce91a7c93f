package dev.safeexec.internal.os.portable;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that a launch will not run out of descriptors halfway. When it does, the JDK leaks the
 * pipes that it has already made, so a JVM that is close to its limit would never recover.
 */
final class Headroom {
  /** Three streams, two pipes of the JDK's own, and room for its helper to load. */
  private static final int FOR_A_LAUNCH = 12;

  /** What stays open for each earlier stage of a pipeline. */
  private static final int FOR_A_STAGE = 3;

  private Headroom() {}

  static void require(int stages) throws IOException {
    List<FileInputStream> held = new ArrayList<>();
    try {
      while (!Builders.WINDOWS && held.size() < FOR_A_LAUNCH + (stages - 1) * FOR_A_STAGE) {
        held.add(new FileInputStream(Builders.NULL_DEVICE));
      }
    } finally {
      for (FileInputStream descriptor : held) {
        descriptor.close();
      }
    }
  }
}
