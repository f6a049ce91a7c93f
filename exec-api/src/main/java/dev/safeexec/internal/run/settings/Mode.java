package dev.safeexec.internal.run.settings;

/** How a command is run. */
public enum Mode {
  /** The caller waits, and output is captured. */
  RUN,
  /** Nobody waits, and output is captured. */
  ASYNC,
  /** Output is read live. */
  SPAWN
}
