package dev.safeexec.internal.os.linux;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A child's pseudo-terminal. The JVM holds the child's side open until the child exits. Otherwise a
 * child that closes its streams and later opens {@code /dev/tty} would seem to have ended its
 * output.
 */
final class Terminal implements Runnable {
  private static final int TIOCSWINSZ = 0x5414;
  private static final long TIOCGPTN = 0x80045430L;
  private static final int TIOCSPTLCK = 0x40045431;

  private static final long FIRST_PAUSE = 2 * MILLISECOND;
  private static final long LONGEST_PAUSE = 200 * MILLISECOND;

  private String device = "";

  // Guarded by this. They are closed when the child has exited.
  private int master = -1;
  private int slave = -1;
  private @Nullable Alarm alarm;

  private long pause = FIRST_PAUSE;

  /**
   * Whether the program has been sent an end of input since it last had the terminal edit lines.
   */
  private boolean endSentRaw;

  /** Takes a new terminal from the system. {@link #close} is owed, even if this fails. */
  synchronized void open(TerminalSize size) throws LaunchException {
    alarm = Clock.system().newAlarm(this);
    master = openDevice("/dev/ptmx");
    Descriptors.setFlags(master, Descriptors.O_NONBLOCK);
    try (Scratch number = Scratch.take(Integer.BYTES)) {
      number.bytes.putInt(0, 0);
      Errno.checkLaunch(Syscall.IOCTL.call(master, TIOCSPTLCK, number.address));
      Errno.checkLaunch(Syscall.IOCTL.call(master, TIOCGPTN, number.address));
      device = "/dev/pts/" + number.bytes.getInt(0);
    }
    slave = openDevice(device);
    Termios modes = Termios.of(slave);
    if (modes != null) {
      modes.useUtf8();
      modes.applyTo(slave);
    }
    Errno.checkLaunch(setSize(size));
  }

  private static int openDevice(String path) throws LaunchException {
    int fd = Descriptors.open(Descriptors.AT_FDCWD, path, Descriptors.O_RDWR);
    if (fd == -Errno.ENOSPC) {
      throw LaunchException.outOfResources(
          "no pseudo-terminal is free. Run fewer at once, or raise kernel.pty.max or the max option of /dev/pts.");
    }
    if (fd < 0 && !Errno.isShortage(fd)) {
      throw LaunchException.unsupported(
          "a terminal needs " + path + ", which cannot be opened: " + Errno.describe(-fd) + ".");
    }
    return Errno.checkLaunch(fd);
  }

  /** Returns the path of the child's side. */
  String device() {
    return device;
  }

  /** Returns a new descriptor for our side, or a negated errno. */
  synchronized int copyMaster() {
    return Descriptors.copy(master);
  }

  synchronized boolean isOpen() {
    return master >= 0;
  }

  /** Changes the size. After the child's exit it does nothing. */
  synchronized void resize(TerminalSize size) throws IOException {
    if (isOpen()) {
      Errno.check(setSize(size), "resizing the terminal");
    }
  }

  private long setSize(TerminalSize size) {
    try (Scratch window = Scratch.take(4 * Short.BYTES)) {
      window.bytes.putShort((short) size.rows()).putShort((short) size.columns()).putInt(0);
      return Syscall.IOCTL.call(master, TIOCSWINSZ, window.address);
    }
  }

  /**
   * Ends the input for good. Ctrl-D ends only one read, and is lost if the program discards what
   * was typed ahead or changes modes. So it is typed whenever the program has read all there is.
   */
  synchronized void endInput() {
    if (isOpen()) {
      run();
    }
  }

  @Override
  public synchronized void run() {
    Termios modes = isOpen() ? Termios.of(master) : null;
    if (modes == null || alarm == null) {
      return;
    }
    // A program that reads single keys sees Ctrl-D as one, so it gets just one.
    endSentRaw &= !modes.editsLines();
    boolean allRead = (Descriptors.poll(slave, Descriptors.POLLIN, 0) & Descriptors.POLLIN) == 0;
    if (allRead && !endSentRaw && modes.endOfInput() != 0 && type(modes.endOfInput())) {
      endSentRaw = !modes.editsLines();
      pause = FIRST_PAUSE;
    }
    alarm.ringWithin(pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE);
  }

  private boolean type(byte key) {
    try (Scratch scratch = Scratch.take(1)) {
      scratch.bytes.put(key);
      return Syscall.WRITE.call(master, scratch.address, 1) == 1;
    }
  }

  /** Lets the output end once nobody else has the child's side. It may be repeated. */
  synchronized void close() {
    if (alarm != null) {
      alarm.close();
    }
    slave = Descriptors.close(slave);
    master = Descriptors.close(master);
  }
}
