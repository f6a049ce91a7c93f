package dev.safeexec.internal.os;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Our end of a child's stdout or stderr. Calls never block; the caller serializes them. */
public interface ReadEnd extends Pollable {
  /** The most that one read delivers. */
  int CHUNK = 256 * 1024;

  /** Takes all of a buffer, which is valid during the call only. */
  interface Receiver {
    void receive(ByteBuffer bytes);
  }

  /**
   * Hands over what has arrived, and returns its size: 0 if nothing has, -1 at the end.
   *
   * @param wanted a size that suits the receiver, which may still be given more
   */
  int read(int wanted, Receiver receiver) throws IOException;

  /**
   * Has something outside the JVM read and discard what leftovers still write, so that they neither
   * block nor get SIGPIPE even after the JVM has gone. If true, {@link #close} follows. If false,
   * the caller goes on reading.
   */
  default boolean drainOutsideJvm() {
    return false;
  }

  void close();
}
