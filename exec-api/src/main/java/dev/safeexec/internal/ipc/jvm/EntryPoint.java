package dev.safeexec.internal.ipc.jvm;

import java.util.List;

/** The library's half of a forked JVM. It needs a constructor without arguments. */
public interface EntryPoint {
  /**
   * Runs on the main thread once the message types have been checked, and raises {@code READY} when
   * it sees fit. A return is exit code 0; an exception is sent to the parent, and is exit code 1.
   */
  void run(Endpoint parent, List<UserClass> programs) throws Throwable;
}
