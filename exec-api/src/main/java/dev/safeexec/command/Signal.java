package dev.safeexec.command;

/** A Unix signal. */
public enum Signal {
  /** Hangup; daemons often reload on it. */
  HUP,
  /** Interrupt, as by Ctrl-C. */
  INT,
  /** Quit; a JVM prints its threads. */
  QUIT,
  /** Illegal instruction. */
  ILL,
  /** Breakpoint. */
  TRAP,
  /** Abort, as by a failed assertion. */
  ABRT,
  /** Bad memory access. */
  BUS,
  /** Arithmetic fault. */
  FPE,
  /** Kill, which cannot be caught; also what the out-of-memory killer sends. */
  KILL,
  /** For the program's own use. */
  USR1,
  /** Segmentation fault. */
  SEGV,
  /** For the program's own use. */
  USR2,
  /** A write to a pipe that nobody reads. */
  PIPE,
  /** A timer ran out. */
  ALRM,
  /** A request to end. */
  TERM,
  /** Coprocessor stack fault. */
  STKFLT,
  /** A child changed state. */
  CHLD,
  /** Continue after a stop. */
  CONT,
  /** Pause, which cannot be caught. */
  STOP,
  /** Pause, as by Ctrl-Z. */
  TSTP,
  /** A background read from the terminal. */
  TTIN,
  /** A background write to the terminal. */
  TTOU,
  /** Urgent data on a socket. */
  URG,
  /** The CPU time limit was passed. */
  XCPU,
  /** The file size limit was passed. */
  XFSZ,
  /** A virtual timer ran out. */
  VTALRM,
  /** A profiling timer ran out. */
  PROF,
  /** The terminal was resized. */
  WINCH,
  /** Input or output is possible. */
  IO,
  /** Power failure. */
  PWR,
  /** A forbidden system call. */
  SYS,
  /** Any of the real-time signals. Sending it sends the first that programs may use. */
  REALTIME
}
