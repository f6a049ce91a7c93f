package dev.safeexec.internal.supervise;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Makes the sinks of one command fit for all the members that are started from it. Taken as they
 * are, each launch would empty a {@code Sink.file}, and members would write over each other.
 * Thread-safe.
 */
public final class SharedSinks {
  /** Whether members run side by side, and so must pass their output on in whole lines. */
  final boolean concurrent;

  @GuardedBy("this")
  private final Set<Path> emptied = new HashSet<>();

  /** Takes whether members run side by side. */
  public SharedSinks(boolean concurrent) {
    this.concurrent = concurrent;
  }

  /** Returns the output of one member that is about to be launched. */
  public MemberOutput forMember() {
    return new MemberOutput(this);
  }

  /** Empties a file, unless that was done for an earlier member. */
  synchronized void emptyOnce(Path file) throws IOException {
    // Opening and closing a FIFO would show its reader an end.
    if (!emptied.contains(file) && file.toFile().isFile()) {
      new FileOutputStream(file.toFile()).close();
    }
    emptied.add(file);
  }
}
