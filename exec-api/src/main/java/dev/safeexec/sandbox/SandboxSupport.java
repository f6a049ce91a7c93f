package dev.safeexec.sandbox;

import dev.safeexec.internal.os.SandboxAbilities;
import java.util.List;
import java.util.Optional;

/** What a {@link Sandbox} can enforce in this JVM. */
public final class SandboxSupport {
  private final SandboxAbilities abilities;

  SandboxSupport(SandboxAbilities abilities) {
    this.abilities = abilities;
  }

  /** Tells whether sandboxed commands start, with files, the network and memory confined. */
  public boolean isAvailable() {
    return abilities.refusal() == null;
  }

  /** Says what is missing, if sandboxed commands do not start. */
  public Optional<String> whyUnavailable() {
    return Optional.ofNullable(abilities.refusal());
  }

  /** Tells whether {@link Sandbox#connect} can be enforced. If not, such a start is refused. */
  public boolean confinesPorts() {
    return abilities.ports();
  }

  /** Tells whether the kernel keeps signals inside the tree. If not, that is best effort. */
  public boolean confinesSignals() {
    return abilities.signals();
  }

  /** Returns a sentence for each thing that this kernel lacks and a newer one has. */
  public List<String> gaps() {
    return abilities.gaps();
  }

  /** Says all of it, for a log. */
  @Override
  public String toString() {
    return isAvailable()
        ? ("Sandboxes are available. " + String.join(" ", gaps())).strip()
        : "Sandboxes are unavailable: " + abilities.refusal();
  }
}
