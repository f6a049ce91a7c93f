package dev.safeexec.command;

import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.run.start.Engines;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Which engine runs programs in this JVM, and what it can promise. */
public final class EngineInfo {
  /** What holds on some engines only. */
  public enum Guarantee {
    /** Text outside ASCII arrives in any locale, where it might otherwise be refused. */
    ANY_LOCALE,
    /** Stopping reaches orphaned descendants too. */
    STOPS_ORPHANS,
    /** Death by a signal is told from an exit code, and any signal can be sent. */
    SIGNALS,
    /** Children die even when the JVM is killed with SIGKILL. */
    DIES_WITH_KILLED_JVM,
    /** A child has its own session, and so no terminal to prompt on. */
    OWN_SESSION,
    /** What a descendant writes just after the child exits is never lost. */
    OUTPUT_AFTER_EXIT,
    /** A child costs no thread, except for the caller's own sources and sinks. */
    NO_THREAD_PER_CHILD
  }

  private final Engine engine;

  private EngineInfo(Engine engine) {
    this.engine = engine;
  }

  /** Describes the engine in use, which is chosen now if it has not been yet. */
  public static EngineInfo current() {
    return new EngineInfo(Engines.current());
  }

  /** Returns {@code linux}, {@code windows} or {@code portable}. */
  public String name() {
    return engine.name();
  }

  /** Returns the guarantees in force. */
  public Set<Guarantee> guarantees() {
    Set<Guarantee> held = EnumSet.noneOf(Guarantee.class);
    for (Guarantee guarantee : Guarantee.values()) {
      if (engine.has(Capability.valueOf(guarantee.name()))) {
        held.add(guarantee);
      }
    }
    return Collections.unmodifiableSet(held);
  }

  /** Says why this engine was chosen. */
  public String reason() {
    return engine.reason();
  }

  @Override
  public String toString() {
    return name() + " (" + reason() + ")";
  }
}
