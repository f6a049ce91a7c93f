package dev.safeexec.internal.os.windows.win32;

import java.nio.ByteBuffer;

/** Zeroed memory from the process's heap, which stays put until it is closed. Not thread-safe. */
public final class NativeMemory implements AutoCloseable {
  private static final int LMEM_ZEROINIT = 0x40;

  private final ByteBuffer bytes;
  private long address;

  /** Allocates, or throws {@link OutOfMemoryError}. */
  public NativeMemory(int size) {
    address = Kernel32.LocalAlloc.call(LMEM_ZEROINIT, size);
    if (address < 0) {
      throw new OutOfMemoryError("Windows could not allocate " + size + " bytes");
    }
    try {
      bytes = Kernel32.binding().view(address, size);
    } catch (OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  /** Returns the text in UTF-16, with a closing NUL. */
  public static NativeMemory of(String text) {
    NativeMemory memory = new NativeMemory(Character.BYTES * (text.length() + 1));
    for (int i = 0; i < text.length(); i++) {
      memory.bytes.putChar(Character.BYTES * i, text.charAt(i));
    }
    return memory;
  }

  public long address() {
    return address;
  }

  /** Returns the one buffer over this memory, which nobody may touch after {@link #close}. */
  public ByteBuffer bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (address != 0) {
      Kernel32.LocalFree.call(address);
      address = 0;
    }
  }
}
