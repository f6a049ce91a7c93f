package dev.safeexec.internal.os;

/** What only some engines can do. Code asks for one of these, never for an engine's name. */
public enum Capability {
  /** Text outside ASCII arrives in any locale. */
  ANY_LOCALE,
  /** A {@link ProcessTree} has orphaned descendants too. */
  STOPS_ORPHANS,
  /** Death by a signal is told from an exit code, and any signal can be sent. */
  SIGNALS,
  /** Children die even when the JVM is killed. */
  DIES_WITH_KILLED_JVM,
  /** A child has its own session, and so no terminal to prompt on. */
  OWN_SESSION,
  /** What a descendant writes just after the child exits is never lost. */
  OUTPUT_AFTER_EXIT,
  /** A child costs no thread. */
  NO_THREAD_PER_CHILD,
  /** A platform thread can do its own waiting, in {@link Engine#awaitAny}. */
  CALLER_WAITS,
  /** Looking at and signalling a tree starts no program, so a shared thread may do it. */
  QUICK_TREES,
  /** There is a {@code /bin/sh}. */
  UNIX_SHELL,
  /** The names of environment variables are compared without regard to case. */
  CASELESS_VARIABLES,
  /** A child can inherit a {@link Redirect.Descriptor}. */
  PASSES_DESCRIPTORS,
  /** Linux's system calls can be made directly. */
  LINUX_SYSTEM_CALLS,
  /** {@link ProcessSpec#terminal} is honoured. */
  TERMINALS,
  /** {@link ProcessSpec#sandbox} is honoured, or refused with the reason. */
  SANDBOX,
  /** {@link ProcessSpec#limits} are honoured, or refused with the reason. */
  LIMITS
}
