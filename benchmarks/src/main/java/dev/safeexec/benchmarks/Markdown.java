package dev.safeexec.benchmarks;

import java.util.List;
import java.util.Locale;

/** Prints a table in Markdown, a row at a time, so that a long run shows its progress. */
public final class Markdown {
  private Markdown() {}

  /** Prints a title, the machine and the headings of the columns. */
  public static void heading(String title, List<String> columns) {
    System.out.printf(
        "%n### %s%n%nJDK %s, %s %s, %d cores.%n%n",
        title,
        System.getProperty("java.version"),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    row(columns);
    System.out.println("|---" + "|--:".repeat(columns.size() - 1) + "|");
  }

  /** Prints a row. */
  public static void row(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  /** Formats a figure with about three digits, or a dash for one that is missing. */
  public static String figure(double value) {
    String format = value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f";
    return Double.isNaN(value) ? "–" : String.format(Locale.ROOT, format, value);
  }

  /** Formats a ratio. */
  public static String ratio(double value) {
    return Double.isNaN(value) ? figure(value) : figure(value) + "x";
  }
}
