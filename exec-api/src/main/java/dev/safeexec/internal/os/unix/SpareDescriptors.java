package dev.safeexec.internal.os.unix;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps the JDK's process API working in a JVM that is short of file descriptors. */
public final class SpareDescriptors {
  /** Windows has no such limit. */
  private static final boolean LIMITED = File.separatorChar == '/';

  /** Three streams, two pipes of the JDK's own, and room for its helper to load. */
  private static final int FOR_A_LAUNCH = 12;

  /** What stays open for each earlier stage of a pipeline. */
  private static final int FOR_A_STAGE = 3;

  /** A directory of {@code /proc}, a file in it, and one more for a second thread. */
  private static final int FOR_A_STOP = 3;

  @GuardedBy("SpareDescriptors.class")
  private static final List<FileInputStream> reserve = new ArrayList<>(FOR_A_STOP);

  @GuardedBy("SpareDescriptors.class")
  private static int holders;

  private SpareDescriptors() {}

  /**
   * Checks that a launch will not run out of descriptors halfway. When it does, the JDK leaks the
   * pipes that it has already made, so a JVM that is close to its limit would never recover.
   */
  public static void requireRoomToLaunch(int stages) throws IOException {
    List<FileInputStream> probes = new ArrayList<>();
    try {
      fill(probes, FOR_A_LAUNCH + (stages - 1) * FOR_A_STAGE);
    } finally {
      closeAll(probes);
    }
  }

  /**
   * Keeps a few descriptors in reserve until {@link #letGo}. On Linux the JDK reads {@code /proc}
   * before it sends a signal, so with no descriptor free it could not even stop its own child.
   */
  public static synchronized void hold() throws IOException {
    try {
      fill(reserve, FOR_A_STOP);
      holders++;
    } finally {
      if (holders == 0) {
        closeAll(reserve);
      }
    }
  }

  /** Undoes one {@link #hold}. */
  public static synchronized void letGo() {
    if (--holders == 0) {
      closeAll(reserve);
    }
  }

  /** Frees the reserve for immediate use, and returns whether there was one. */
  static synchronized boolean spend() {
    boolean any = !reserve.isEmpty();
    closeAll(reserve);
    return any;
  }

  private static void fill(List<FileInputStream> descriptors, int count) throws IOException {
    while (LIMITED && descriptors.size() < count) {
      descriptors.add(new FileInputStream("/dev/null"));
    }
  }

  private static void closeAll(List<FileInputStream> descriptors) {
    while (!descriptors.isEmpty()) {
      try {
        descriptors.remove(descriptors.size() - 1).close();
      } catch (IOException e) {
        // The descriptor is free all the same.
      }
    }
  }
}
