package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Chooses the heap of a JVM that cannot see for itself how much memory it may have. */
final class DefaultHeap {
  private static final long UNKNOWN = Long.MAX_VALUE;
  private static final List<String> HEAP_OPTIONS =
      List.of("-Xmx", "-Xms", "-XX:MaxHeapSize=", "-XX:InitialHeapSize=", "-XX:MaxRAM=");

  private DefaultHeap() {}

  /** Returns the options to put ahead of the user's, which may be none. */
  static List<String> options(Command command, List<String> userOptions) {
    for (String option : userOptions) {
      for (String name : HEAP_OPTIONS) {
        if (option.startsWith(name)) {
          return List.of();
        }
      }
    }
    long limit =
        command.limits().isPresent() ? command.limits().get().memory().orElse(UNKNOWN) : UNKNOWN;
    // A sandbox hides /proc/self, where a JVM learns of its container's limit.
    if (limit == UNKNOWN && command.sandboxes().isEmpty()) {
      return List.of();
    }
    // With its usual share of that, a full heap is an OutOfMemoryError and not a kill.
    long memory = Math.min(limit, containerMemory());
    return memory == UNKNOWN ? List.of() : List.of("-XX:MaxRAM=" + memory);
  }

  private static long containerMemory() {
    try {
      Class<?> bean = Class.forName("com.sun.management.OperatingSystemMXBean");
      return (long)
          bean.getMethod("getTotalMemorySize").invoke(ManagementFactory.getOperatingSystemMXBean());
    } catch (ReflectiveOperationException | LinkageError noManagement) {
      return UNKNOWN;
    }
  }
}
