package dev.safeexec.internal.run.settings;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a child's stdin is made from. */
public sealed interface Input {
  /** The inputs that need no detail. */
  enum Simple implements Input {
    PIPE,
    INHERIT
  }

  /** Text, encoded with the command's charset. */
  record Text(String text) implements Input {}

  /** All of a buffer's backing array, which nobody changes. */
  record Bytes(ByteBuffer bytes) implements Input {}

  /** A file that the child reads itself. */
  record FromFile(Path path) implements Input {}

  /** An open descriptor of this JVM, which its owner keeps open. */
  record FromDescriptor(int number) implements Input {}

  /** The caller's stream, which serves one run. */
  record FromStream(InputStream stream, AtomicBoolean used) implements Input {}
}
