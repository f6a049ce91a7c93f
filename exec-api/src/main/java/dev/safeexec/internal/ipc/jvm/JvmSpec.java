package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.WireFormat;
import java.util.List;

/**
 * All that is needed to launch a JVM.
 *
 * @param noun how messages name it, such as "Fork" or "Worker 2 of"; the first program follows
 * @param entry the library's code that it runs
 * @param programs the user's classes, at least one
 * @param settings the user's settings
 * @param entryArgs for the entry alone, such as a worker's number
 */
public record JvmSpec(
    String noun,
    Class<? extends EntryPoint> entry,
    List<UserClass> programs,
    JvmSettings settings,
    List<String> entryArgs) {

  /** One whose entry point takes no arguments. */
  public JvmSpec(
      String noun,
      Class<? extends EntryPoint> entry,
      List<UserClass> programs,
      JvmSettings settings) {
    this(noun, entry, programs, settings, List.of());
  }

  ForkApi api() {
    return programs.get(0).api();
  }

  /** Whether any message may hold shared memory. */
  boolean carriesMemory() {
    for (UserClass program : programs) {
      for (WireFormat<?> format : program.formats()) {
        if (format.carriesMemory()) {
          return true;
        }
      }
    }
    return false;
  }

  String name() {
    return noun + " " + programs.get(0).type().getSimpleName();
  }
}
