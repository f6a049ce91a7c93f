package dev.safeexec.internal.os;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an engine can enforce of a {@link SandboxSpec}.
 *
 * @param refusal why no sandboxed process starts, as the end of a sentence, or null if they do
 * @param gaps a sentence for each thing that the kernel lacks
 */
public record SandboxAbilities(
    @Nullable String refusal, boolean ports, boolean signals, List<String> gaps) {
  /** Nothing can be enforced, for that reason. */
  public static SandboxAbilities none(String refusal) {
    return new SandboxAbilities(refusal, false, false, List.of());
  }
}
