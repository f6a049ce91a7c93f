package dev.safeexec.internal.os.linux;

import java.io.IOException;

/**
 * Types on a child's terminal. A terminal that edits lines silently drops what goes past its
 * buffer. So a longer line is passed on in parts: within a line, Ctrl-D hands the program what has
 * been typed so far, and adds nothing to it.
 */
final class Keyboard extends InputEnd {
  private static final int LONGEST_LINE = 4095;

  private final Terminal terminal;

  /** How much of the present line may be in the terminal's buffer. */
  private int pending;

  private byte lastKey;

  Keyboard(int fd, Terminal terminal) {
    super(fd);
    this.terminal = terminal;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    Termios modes = terminal.isOpen() ? Termios.of(fd) : null;
    if (modes == null) {
      return -1;
    }
    if (!modes.editsLines()) {
      pending = 0;
      return send(bytes, offset, length);
    }
    int fitting = fitting(modes, bytes, offset, length);
    if (fitting < length && modes.endOfInput() == 0) {
      // The program has turned Ctrl-D off.
      fitting = wholeLines(modes, bytes, offset, fitting);
      if (fitting == 0) {
        throw new IOException(
            "the terminal would cut a line of more than "
                + LONGEST_LINE
                + " bytes. Send shorter lines, or use a pipe");
      }
    } else if (fitting == 0 && length > 0) {
      int sent = send(new byte[] {modes.endOfInput()}, 0, 1);
      if (sent <= 0) {
        return sent;
      }
      pending = 0;
      fitting = fitting(modes, bytes, offset, length);
    }
    int count = send(bytes, offset, fitting);
    for (int i = 0; i < count; i++) {
      lastKey = bytes[offset + i];
      pending = modes.endsLine(lastKey) ? 0 : pending + 1;
    }
    return count;
  }

  /** Returns how many bytes can be typed before the buffer must be passed on. */
  private int fitting(Termios modes, byte[] bytes, int offset, int length) {
    int line = pending;
    byte previous = lastKey;
    for (int i = 0; i < length; i++) {
      if (i == PipeSize.DEFAULT) {
        return length; // One write takes no more.
      }
      byte key = bytes[offset + i];
      if (modes.endsLine(key)) {
        line = 0;
      } else if (line++ >= LONGEST_LINE && !modes.isSpecial(previous)) {
        // After a key such as Ctrl-U the line may be empty, and Ctrl-D would end the input.
        return i;
      }
      previous = key;
    }
    return length;
  }

  /** Returns the length of the lines that end within these bytes. */
  private static int wholeLines(Termios modes, byte[] bytes, int offset, int length) {
    int end = length;
    while (end > 0 && !modes.endsLine(bytes[offset + end - 1])) {
      end--;
    }
    return end;
  }

  @Override
  public void close() {
    if (!isClosed()) {
      terminal.endInput();
    }
    super.close();
  }
}
