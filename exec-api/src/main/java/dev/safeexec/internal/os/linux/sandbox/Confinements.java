package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.SandboxAbilities;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine's way into this package. */
public final class Confinements {
  private Confinements() {}

  /**
   * Prepares the sandbox and the limits of a process that has either, or refuses them.
   *
   * @param terminal the device that the child will open as its terminal, if it has one
   */
  public static Confinement open(ProcessSpec spec, @Nullable Path terminal) throws LaunchException {
    ConfinedProcess process = new ConfinedProcess(spec);
    try {
      process.prepare(terminal);
      return process;
    } catch (LaunchException | RuntimeException | Error e) {
      process.release();
      throw e;
    }
  }

  /** Tells what a sandbox can enforce here. */
  public static SandboxAbilities abilities() {
    int abi;
    try {
      abi = SelfTest.requireWorking();
    } catch (LaunchException e) {
      return SandboxAbilities.none(String.valueOf(e.getMessage()));
    }
    List<String> gaps = new ArrayList<>();
    if (abi < Ruleset.ABI_SIGNALS) {
      gaps.add("Before Linux 6.12, signals are kept inside the tree only as a best effort.");
    }
    if (abi < Ruleset.ABI_PORTS) {
      gaps.add("Before Linux 6.7, a sandbox that grants connect is refused.");
    }
    if (abi < Ruleset.ABI_REPARENT) {
      gaps.add("Before Linux 5.19, a program cannot rename or link a file into another directory.");
    }
    return new SandboxAbilities(
        null, abi >= Ruleset.ABI_PORTS, abi >= Ruleset.ABI_SIGNALS, List.copyOf(gaps));
  }
}
