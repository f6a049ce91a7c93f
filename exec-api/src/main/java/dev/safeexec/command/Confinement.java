package dev.safeexec.command;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.SandboxSpec;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.sandbox.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Translates between the public values of a confined run and the engine's. */
final class Confinement {
  /** How programs report what a sandbox refuses, in lower case. */
  private static final List<String> REFUSALS =
      List.of("permission", "not permitted", "denied", "eacces", "eperm", "could not resolve");

  private Confinement() {}

  /** Takes one or more sandboxes, which narrow each other. */
  static SandboxSpec spec(List<Sandbox> boxes) {
    List<SandboxSpec.Layer> layers = new ArrayList<>();
    for (Sandbox box : boxes) {
      layers.add(
          new SandboxSpec.Layer(box.readable(), box.writable(), box.ports(), box.allowsNetwork()));
    }
    return new SandboxSpec(List.copyOf(layers));
  }

  static LimitsSpec spec(Limits limits) {
    return new LimitsSpec(
        limits.memory().orElse(LimitsSpec.NONE),
        limits.cpuTime().map(Times::nanos).orElse(LimitsSpec.NONE),
        limits.fileSize().orElse(LimitsSpec.NONE),
        orNone(limits.processes()),
        orNone(limits.openFiles()),
        limits.cgroup().orElse(null));
  }

  private static long orNone(OptionalInt count) {
    return count.isPresent() ? count.getAsInt() : LimitsSpec.NONE;
  }

  static Limits tighter(Limits a, Limits b) {
    return a.and(b);
  }

  static Usage usage(ResourceUse use) {
    return new Usage(
        Duration.ofNanos(use.cpuNanos()),
        use.peakBytes() < 0 ? OptionalLong.empty() : OptionalLong.of(use.peakBytes()));
  }

  /** Returns the sentences that a failed sandboxed run adds to its message. */
  static String explain(List<Sandbox> boxes, String stderrTail) {
    if (REFUSALS.stream().noneMatch(stderrTail.toLowerCase(Locale.ROOT)::contains)) {
      return "It was sandboxed.";
    }
    StringJoiner grants = new StringJoiner(", narrowed by ");
    boxes.forEach(box -> grants.add(box.toString()));
    return "It was sandboxed, which may be the cause. Besides the system's files it had "
        + grants
        + ". Grant what it lacks with read, write, connect or network.";
  }
}
