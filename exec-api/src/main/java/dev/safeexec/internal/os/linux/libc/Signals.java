package dev.safeexec.internal.os.linux.libc;

import java.util.List;

/** Linux's signal numbers, which are the same on x86-64 and AArch64. */
public final class Signals {
  public static final int KILL = 9;
  public static final int TERM = 15;
  public static final int CHLD = 17;
  public static final int CONT = 18;
  public static final int STOP = 19;
  public static final int TSTP = 20;
  public static final int TTOU = 22;

  /** In order, from 1. */
  private static final List<String> NAMES =
      List.of(
          ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT"
                  + " STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
              .split(" ", -1));

  private static final String REALTIME = "REALTIME";
  private static final int FIRST_REALTIME = 34;

  private Signals() {}

  /** Returns the number of a signal named as in {@code TERM}. */
  public static int number(String name) {
    return name.equals(REALTIME) ? FIRST_REALTIME : NAMES.indexOf(name) + 1;
  }

  /** The reverse of {@link #number}. */
  public static String name(int number) {
    return number <= NAMES.size() ? NAMES.get(number - 1) : REALTIME;
  }
}
