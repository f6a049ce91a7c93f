package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import java.util.List;

/**
 * The look-alikes of an ANSI code page. Many programs, java.exe among them, read their command line
 * in that page, and Windows replaces each character that the page lacks by one that looks like it.
 * It does so before the line is split, so a fullwidth quote can start a new argument, and a
 * fullwidth slash can leave a directory.
 *
 * @param codePage the page's number
 * @param separators what becomes a quote, a blank, a slash or a backslash
 * @param dashes what becomes a hyphen, and so can make an option of a value
 */
record BestFit(int codePage, String separators, String dashes) {
  private static final String FULLWIDTH = "\uFF02\uFF0F\uFF3C";
  private static final String LATIN =
      FULLWIDTH + "\u02BA\u030E\u2044\u2215\u2216\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u3000";
  private static final String SOFT_HYPHEN = "\u00AD";
  private static final String FULLWIDTH_DASH = "\uFF0D";
  private static final String LATIN_DASHES = FULLWIDTH_DASH + "\u2010\u2011\u2212";
  private static final String BLOCKS =
      "\u2194\u250C\u2518\u255D\u2580\u2584\u2588\u2591\u2592\u2593\u25AC";

  /** The JVM names the system's page here, as in {@code Cp1252}, whatever the default charset. */
  static BestFit ofThisSystem() {
    String name = System.getProperty("sun.jnu.encoding", "");
    if (name.equals("GBK") || name.equals("GB18030")) {
      return of(936);
    }
    int number = 0;
    for (int i = 0; i < name.length(); i++) {
      int digit = Character.digit(name.charAt(i), 10);
      number = digit < 0 ? number : 10 * number + digit;
    }
    return of(number);
  }

  static BestFit of(int page) {
    return switch (page) {
      case 874 -> new BestFit(page, FULLWIDTH + "\u25CB", FULLWIDTH_DASH);
      case 932 -> new BestFit(page, "\u00A5", SOFT_HYPHEN);
      case 936, 950 -> new BestFit(page, "", SOFT_HYPHEN);
      case 949 -> new BestFit(page, "\u20A9", "");
      case 1250, 1254 ->
          new BestFit(page, LATIN + "\u301D\u301E", LATIN_DASHES + BLOCKS + "\u2502\u2554");
      case 1251, 1253 ->
          new BestFit(
              page,
              FULLWIDTH + "\u00B4",
              FULLWIDTH_DASH + BLOCKS + "\u2500\u2552\u2554\u255B\u255C");
      case 1252 ->
          new BestFit(
              page,
              LATIN,
              LATIN_DASHES + "\u2500\u252C\u2534\u2550\u2564\u2565\u2566\u2567\u2568\u2569");
      case 1255, 1256, 1257, 1258 -> new BestFit(page, FULLWIDTH, FULLWIDTH_DASH);
      default -> new BestFit(page, "", ""); // UTF-8, which lacks nothing.
    };
  }

  void requireHarmless(List<String> arguments) throws LaunchException {
    for (int index = 0; index < arguments.size(); index++) {
      String value = arguments.get(index);
      for (int i = 0; i < value.length(); i++) {
        char c = value.charAt(i);
        if (c > '~' && (separators.indexOf(c) >= 0 || (i == 0 && dashes.indexOf(c) >= 0))) {
          throw LaunchException.refused(
              "argument "
                  + (index + 1)
                  + " holds a character that Windows turns into a quote, a separator or an option's hyphen for programs that use code page "
                  + codePage
                  + ". If this program reads its arguments as Unicode, call allowLossyArguments().");
        }
      }
    }
  }
}
