package dev.safeexec.internal.os.windows.win32;

import java.nio.ByteBuffer;

/** All that a binding to 64-bit Windows supplies. Handles and pointers travel as {@code long}. */
interface Win32 {
  /** Names the binding, for people. */
  String name();

  /** As {@link Kernel32#call}. */
  long call(Kernel32 function, long[] arguments);

  /** Returns a little-endian buffer over memory that the caller keeps valid. */
  ByteBuffer view(long address, int length);
}
