package dev.safeexec.samples;

import java.io.PrintStream;
import java.util.Locale;

/** One line of a terminal, redrawn as a job advances through a video. */
final class ProgressBar {
  private static final int WIDTH = 40;

  private final PrintStream out;
  private final double totalSeconds;
  private boolean drawn;

  /** With a total of 0, which stands for unknown, it shows the seconds done and no bar. */
  ProgressBar(PrintStream out, double totalSeconds) {
    this.out = out;
    this.totalSeconds = totalSeconds;
  }

  void show(double seconds) {
    if (totalSeconds > 0) {
      double done = Math.min(1, seconds / totalSeconds);
      String filled = "#".repeat((int) (done * WIDTH));
      out.printf(Locale.ROOT, "\r[%-" + WIDTH + "s] %3d%%", filled, (int) (done * 100));
    } else {
      out.printf(Locale.ROOT, "\r%.1f s", seconds);
    }
    out.flush();
    drawn = true;
  }

  /** Fills the bar: the last frame starts a little before the video ends. */
  void complete() {
    if (totalSeconds > 0) {
      show(totalSeconds);
    }
  }

  void endLine() {
    if (drawn) {
      out.println();
    }
  }
}
