package dev.safeexec.internal.ipc.link;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Bytes that both processes see, zero at first, for the protocol that runs over a link. They stay
 * usable after the link has closed. The other process may write anything here.
 */
public final class SharedArea {
  /** Its length. */
  public static final int BYTES = 8192;

  private static final VarHandle LONG =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final LinkMemory memory;

  SharedArea(LinkMemory memory) {
    this.memory = memory;
  }

  /** Writes an aligned long, after all earlier writes. */
  public void setLong(int offset, long value) {
    ByteBuffer bytes = memory.enter();
    try {
      LONG.setRelease(bytes, index(offset, Long.BYTES), value);
    } finally {
      memory.leave();
    }
  }

  /** Replaces an aligned long atomically if it is as expected, and says whether it was. */
  public boolean compareAndSetLong(int offset, long expected, long value) {
    ByteBuffer bytes = memory.enter();
    try {
      return LONG.compareAndSet(bytes, index(offset, Long.BYTES), expected, value);
    } finally {
      memory.leave();
    }
  }

  /** Returns a copy of the whole area. */
  public ByteBuffer copy() {
    ByteBuffer bytes = memory.enter();
    try {
      return ByteBuffer.allocate(BYTES).put(0, bytes, index(0, BYTES), BYTES);
    } finally {
      memory.leave();
    }
  }

  /** Copies an array in. */
  public void put(int offset, byte[] source) {
    ByteBuffer bytes = memory.enter();
    try {
      bytes.put(index(offset, source.length), source);
    } finally {
      memory.leave();
    }
  }

  private static int index(int offset, int length) {
    return LinkMemory.SHARED_AREA + Objects.checkFromIndexSize(offset, length, BYTES);
  }
}
