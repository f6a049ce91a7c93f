package dev.safeexec.fork.codec;

/** The shared memory of one message that has been written and not yet sent. */
public final class Parcel {
  Parcel() {}

  void seal(boolean whole) {}

  /** Lets go of the memory, for a message that will never be sent. */
  public void drop() {}
}
