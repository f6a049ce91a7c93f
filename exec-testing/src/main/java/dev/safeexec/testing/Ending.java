package dev.safeexec.testing;

import dev.safeexec.command.Signal;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.PassedLimit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a fake goes on once it has written the output that it was given. */
sealed interface Ending {
  record Exits(int code) implements Ending {}

  record Dies(Signal signal) implements Ending {}

  record Hangs() implements Ending {}

  record NotFound() implements Ending {}

  record Answers(FakeProgram.CallAnswer answer) implements Ending {}

  record Exceeds(String limit) implements Ending {
    private static final List<String> NAMES = List.of("memory", "cpuTime", "fileSize", "processes");

    public Exceeds {
      if (!NAMES.contains(limit)) {
        throw new IllegalArgumentException(
            "\"" + limit + "\" is none of the limits " + NAMES + ".");
      }
    }

    /** Fails the test if the command does not set this limit, since a real program would run on. */
    PassedLimit of(@Nullable LimitsSpec limits) {
      if (limits != null) {
        if (limit.equals("memory") && limits.memoryBytes() != LimitsSpec.NONE) {
          return PassedLimit.memory(limits);
        } else if (limit.equals("cpuTime") && limits.cpuNanos() != LimitsSpec.NONE) {
          return PassedLimit.cpuTime(limits);
        } else if (limit.equals("fileSize") && limits.fileBytes() != LimitsSpec.NONE) {
          return PassedLimit.fileSize(limits);
        } else if (limit.equals("processes") && limits.processes() != LimitsSpec.NONE) {
          return PassedLimit.processes(limits);
        }
      }
      throw new AssertionError("The fake exceeds Limits." + limit + ", which the command lacks.");
    }
  }
}
