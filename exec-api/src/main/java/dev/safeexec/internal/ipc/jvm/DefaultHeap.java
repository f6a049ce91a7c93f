package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Chooses the heap of a JVM that cannot see for itself how much memory it may have. */
final class DefaultHeap {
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
    // A sandbox hides /proc/self, where a JVM learns of its container's limit.
    long memory = command.sandboxes().isEmpty() ? Long.MAX_VALUE : containerMemory();
    long limit =
        command.limits().isPresent() ? command.limits().get().memory().orElse(memory) : memory;
    if (limit == Long.MAX_VALUE) {
      return List.of();
    }
    // With its usual share of that, a full heap is an OutOfMemoryError and not a kill.
    return List.of("-XX:MaxRAM=" + Math.min(limit, memory));
  }

  private static long containerMemory() {
    try {
      Class<?> bean = Class.forName("com.sun.management.OperatingSystemMXBean");
      return (long)
          bean.getMethod("getTotalMemorySize").invoke(ManagementFactory.getOperatingSystemMXBean());
    } catch (ReflectiveOperationException | LinkageError noManagement) {
      return Long.MAX_VALUE;
    }
  }
}
