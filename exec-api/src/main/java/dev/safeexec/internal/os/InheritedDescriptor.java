package dev.safeexec.internal.os;

import java.io.IOException;
import java.io.InputStream;

/**
 * An open descriptor that the linux engine makes a child's stdin as it is, any number of times. It
 * is a stream only so that it can travel through the public API; the JVM never reads it.
 */
public final class InheritedDescriptor extends InputStream {
  private final int number;

  /** The caller keeps the descriptor open for as long as children may be started with it. */
  public InheritedDescriptor(int number) {
    this.number = number;
  }

  /** Returns the descriptor's number in this JVM. */
  public int number() {
    return number;
  }

  @Override
  public int read() throws IOException {
    return read(new byte[1], 0, 1);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    throw new IOException("This descriptor is for a child to inherit.");
  }
}
