package dev.safeexec.internal.os;

import java.io.IOException;

/** Something that becomes ready: a pipe to read or write, or a process to collect. */
public interface Pollable {
  /**
   * Runs {@code ready} once, when this is ready, on an engine thread and never from inside this
   * call. It may run when nothing is ready after all, and must not block.
   */
  void watch(Runnable ready) throws IOException;
}
