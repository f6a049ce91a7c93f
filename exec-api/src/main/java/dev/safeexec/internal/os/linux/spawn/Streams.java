package dev.safeexec.internal.os.linux.spawn;

import org.jspecify.annotations.Nullable;

/** What a child's three streams are copied from. */
public final class Streams {
  public static final int COUNT = 3;

  /** In place of a descriptor: the JVM's own stream. */
  public static final int INHERIT = -1;

  /** In place of a descriptor: the child's stdout. */
  public static final int MERGE = -2;

  private final int[] sources;
  private final byte @Nullable [] terminal;

  private Streams(int[] sources, byte @Nullable [] terminal) {
    this.sources = sources;
    this.terminal = terminal;
  }

  /** Takes descriptors, which the caller keeps open until the child has started. */
  public static Streams of(int stdin, int stdout, int stderr) {
    return new Streams(new int[] {stdin, stdout, stderr}, null);
  }

  /** Has the child open a terminal as all three. */
  public static Streams onTerminal(byte[] device) {
    return new Streams(new int[] {INHERIT, INHERIT, INHERIT}, device);
  }

  /** Returns a descriptor, {@link #INHERIT} or {@link #MERGE}. */
  public int source(int stream) {
    return sources[stream];
  }

  byte @Nullable [] terminal() {
    return terminal;
  }
}
