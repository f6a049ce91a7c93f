package dev.safeexec.internal.run.settings;

/** How to ask a child to end, in place of SIGTERM to its whole tree. */
public sealed interface StopRequest {
  /** A signal, named as in {@code INT}. */
  record BySignal(String name) implements StopRequest {}

  /** Text for its stdin. */
  record ByInput(String text) implements StopRequest {}

  /** The end of its stdin. */
  record ByEndOfInput() implements StopRequest {}
}
