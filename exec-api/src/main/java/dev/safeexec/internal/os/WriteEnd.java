package dev.safeexec.internal.os;

import java.io.IOException;

/** Our end of a child's stdin. Calls never block; the caller serializes them. */
public interface WriteEnd extends Pollable {
  /** Returns how many bytes were taken: 0 if the pipe is full, -1 if nobody reads it any more. */
  int write(byte[] bytes, int offset, int length) throws IOException;

  /** Ends the input after the bytes already taken. */
  void close();
}
