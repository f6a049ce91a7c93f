package dev.safeexec.internal.os;

import java.nio.file.Path;

/** Where one of a child's three streams leads. */
public sealed interface Redirect {
  /** The destinations that need no detail. */
  enum Simple implements Redirect {
    NULL_DEVICE,
    INHERIT,
    /** A pipe to this JVM. */
    PIPE,
    /** A pipe to the neighbouring stage. */
    STAGE,
    /** For stderr: wherever stdout leads. */
    MERGE
  }

  /** A file: read for stdin, otherwise created, and emptied unless {@code append}. */
  record ToFile(Path path, boolean append) implements Redirect {}

  /** An open descriptor of this JVM. */
  record Descriptor(int number) implements Redirect {}
}
