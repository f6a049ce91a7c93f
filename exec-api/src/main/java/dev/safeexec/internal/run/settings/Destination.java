package dev.safeexec.internal.run.settings;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;

/** One place that a child's output goes to. A stream has a list of them; none means discard. */
public sealed interface Destination {
  /** The destinations that need no detail. */
  enum Simple implements Destination {
    CAPTURE,
    INHERIT
  }

  /** A file, emptied first unless {@code append}. */
  record ToFile(Path path, boolean append) implements Destination {}

  /** The result, which keeps both ends. */
  record Excerpt(int headBytes, int tailBytes) implements Destination {}

  /** The caller's stream. */
  record ToStream(OutputStream stream) implements Destination {}

  /** The caller's consumer of lines. */
  record ToLines(Consumer<? super String> consumer) implements Destination {}
}
