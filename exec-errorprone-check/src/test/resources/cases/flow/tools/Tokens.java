package tools;

import java.util.*;
import java.util.regex.*;

/** Splitters of a project's own, and a method that only looks like one. */
public final class Tokens {
  private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|\\S+");

  public static List<String> quoted(String text) {
    List<String> tokens = new ArrayList<>();
    for (Matcher matcher = TOKEN.matcher(text); matcher.find(); ) {
      tokens.add(matcher.group());
    }
    return tokens;
  }

  public static String[] byIndex(String text) {
    List<String> tokens = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length() || Character.isWhitespace(text.charAt(i))) {
        tokens.add(text.substring(start, i));
        start = i + 1;
      }
    }
    return tokens.toArray(new String[0]);
  }

  public static List<String> viewer(String file, List<String> pages) {
    List<String> argv = new ArrayList<>(List.of("viewer", file));
    for (String page : pages) {
      argv.add(page.indexOf(' ') < 0 ? page : '"' + page + '"');
    }
    return argv;
  }
}
