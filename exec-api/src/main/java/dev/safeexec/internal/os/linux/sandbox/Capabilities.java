package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;

/** The calling thread's capabilities. Without them root has only an owner's rights. */
final class Capabilities {
  private static final int VERSION_3 = 0x20080522;
  private static final int HEADER_SIZE = 8;

  /** The effective, permitted and inheritable sets: their low halves, then their high ones. */
  private static final int WORDS = 6;

  private final int[] sets = new int[WORDS];

  private Capabilities() {}

  /** Gives them all up for good. */
  static void dropAll() throws ErrnoException {
    new Capabilities().apply();
  }

  static Capabilities current() throws ErrnoException {
    Capabilities current = new Capabilities();
    current.exchange(SandboxSyscall.CAPGET);
    return current;
  }

  /** Returns the same with none in effect, from which the thread can come back. */
  Capabilities suspended() {
    Capabilities suspended = new Capabilities();
    System.arraycopy(sets, 0, suspended.sets, 0, WORDS);
    suspended.sets[0] = 0;
    suspended.sets[WORDS / 2] = 0;
    return suspended;
  }

  void apply() throws ErrnoException {
    exchange(SandboxSyscall.CAPSET);
  }

  private void exchange(SandboxSyscall call) throws ErrnoException {
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      scratch.bytes.putInt(VERSION_3).putInt(0);
      for (int set : sets) {
        scratch.bytes.putInt(set);
      }
      ErrnoException.check(call.call(scratch.address, scratch.address + HEADER_SIZE));
      for (int i = 0; i < WORDS; i++) {
        sets[i] = scratch.bytes.getInt(HEADER_SIZE + i * Integer.BYTES);
      }
    }
  }
}
