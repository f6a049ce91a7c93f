package dev.safeexec.engine;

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

  void close();
}
