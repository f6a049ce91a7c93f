package dev.safeexec.command;

/** A Unix signal. */
public enum Signal {
  /** Hangup; daemons often reload on it. */
  HUP(1),
  /** Interrupt, as by Ctrl-C. */
  INT(2),
  /** Quit; a JVM prints its threads. */
  QUIT(3),
  /** Illegal instruction. */
  ILL(4),
  /** Breakpoint. */
  TRAP(5),
  /** Abort, as by a failed assertion. */
  ABRT(6),
  /** Bad memory access. */
  BUS(7),
  /** Arithmetic fault. */
  FPE(8),
  /** Kill, which cannot be caught; also what the out-of-memory killer sends. */
  KILL(9),
  /** For the program's own use. */
  USR1(10),
  /** Segmentation fault. */
  SEGV(11),
  /** For the program's own use. */
  USR2(12),
  /** A write to a pipe that nobody reads. */
  PIPE(13),
  /** A timer ran out. */
  ALRM(14),
  /** A request to end. */
  TERM(15),
  /** Coprocessor stack fault. */
  STKFLT(16),
  /** A child changed state. */
  CHLD(17),
  /** Continue after a stop. */
  CONT(18),
  /** Pause, which cannot be caught. */
  STOP(19),
  /** Pause, as by Ctrl-Z. */
  TSTP(20),
  /** A background read from the terminal. */
  TTIN(21),
  /** A background write to the terminal. */
  TTOU(22),
  /** Urgent data on a socket. */
  URG(23),
  /** The CPU time limit was passed. */
  XCPU(24),
  /** The file size limit was passed. */
  XFSZ(25),
  /** A virtual timer ran out. */
  VTALRM(26),
  /** A profiling timer ran out. */
  PROF(27),
  /** The terminal was resized. */
  WINCH(28),
  /** Input or output is possible. */
  IO(29),
  /** Power failure. */
  PWR(30),
  /** A forbidden system call. */
  SYS(31),
  /** Any of the real-time signals. Sending it sends the first that programs may use. */
  REALTIME(34);

  final int number;

  Signal(int number) {
    this.number = number;
  }

  static Signal of(int number) {
    for (Signal signal : values()) {
      if (signal.number == number) {
        return signal;
      }
    }
    return REALTIME;
  }
}
