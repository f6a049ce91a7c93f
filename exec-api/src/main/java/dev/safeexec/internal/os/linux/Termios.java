package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A terminal's modes, as the kernel's {@code struct termios}. */
final class Termios {
  private static final int TCGETS = 0x5401;
  private static final int TCSETS = 0x5402;

  private static final int SIZE = 36;
  private static final int INPUT_FLAGS = 0;
  private static final int LOCAL_FLAGS = 12;
  private static final int CONTROL_CHARACTERS = 17;

  private static final int INLCR = 0100;
  private static final int IGNCR = 0200;
  private static final int ICRNL = 0400;
  private static final int IUTF8 = 040000;
  private static final int ICANON = 2;
  private static final int VEOF = 4;
  private static final int VTIME = 5;
  private static final int VMIN = 6;

  private final ByteBuffer fields = ByteBuffer.allocate(SIZE).order(ByteOrder.nativeOrder());

  private Termios() {}

  /** Returns null if the descriptor is no terminal, or one that has been hung up. */
  static @Nullable Termios of(int fd) {
    Termios modes = new Termios();
    try (Scratch scratch = Scratch.take(SIZE)) {
      if (Syscall.IOCTL.call(fd, TCGETS, scratch.address) < 0) {
        return null;
      }
      scratch.bytes.get(modes.fields.array());
      return modes;
    }
  }

  void applyTo(int fd) {
    try (Scratch scratch = Scratch.take(SIZE)) {
      scratch.bytes.put(fields.array());
      Syscall.IOCTL.call(fd, TCSETS, scratch.address);
    }
  }

  /** Has erasing take back a whole character of UTF-8. */
  void useUtf8() {
    fields.putInt(INPUT_FLAGS, fields.getInt(INPUT_FLAGS) | IUTF8);
  }

  /** Tells whether the terminal collects lines before it lets the program read them. */
  boolean editsLines() {
    return (fields.getInt(LOCAL_FLAGS) & ICANON) != 0;
  }

  /** Returns the key that ends the input, usually Ctrl-D, or 0 if there is none. */
  byte endOfInput() {
    return fields.get(CONTROL_CHARACTERS + VEOF);
  }

  boolean endsLine(byte key) {
    int input = fields.getInt(INPUT_FLAGS);
    return key == '\n'
        ? (input & INLCR) == 0
        : key == '\r' ? (input & (ICRNL | IGNCR)) == ICRNL : key != 0 && key == endOfInput();
  }

  /** Tells whether the terminal acts on the key, and does not just store it. */
  boolean isSpecial(byte key) {
    for (int i = 0; key != 0 && CONTROL_CHARACTERS + i < SIZE; i++) {
      if (i != VTIME && i != VMIN && fields.get(CONTROL_CHARACTERS + i) == key) {
        return true;
      }
    }
    return false;
  }
}
