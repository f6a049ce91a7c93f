package tools;

import java.io.*;
import java.util.*;
import java.util.regex.*;

/** Public wrappers that each get from a line to a process in another way. */
public final class Launchers {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  private final PrintWriter session;

  public Launchers() throws IOException {
    session = new PrintWriter(new ProcessBuilder("pwsh", "-Command", "-").start().getOutputStream());
  }

  public void tell(String statement) {
    session.println(statement); // SHELL pwsh
  }

  public static void byMatches(String line) {
    List<String> argv = new ArrayList<>();
    for (Matcher matcher = WORD.matcher(line); matcher.find(); ) {
      argv.add(matcher.group()); // SPLIT
    }
    new ProcessBuilder(argv);
  }

  public static void byLookahead(String line) {
    new ProcessBuilder(line.split(" +(?=[^']*$)")); // SPLIT
  }

  public static void byScanner(String line) {
    List<String> argv = new ArrayList<>();
    Scanner scanner = new Scanner(line); // SPLIT
    while (scanner.hasNext()) {
      argv.add(scanner.next());
    }
    new ProcessBuilder(argv);
  }

  public static final class QuotedTokenizer {
    public QuotedTokenizer(String text, String delimiters) {}

    public native String[] rest();
  }

  public static void byTokenizer(String line) {
    new ProcessBuilder(new QuotedTokenizer(line, " \t").rest()); // SPLIT
  }

  public static void byCommas(String list) {
    new ProcessBuilder(new QuotedTokenizer(list, ",").rest());
  }

  public static void byHand(String line) { // SPLIT
    List<String> argv = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= line.length(); i++) {
      if (i == line.length() || Character.isWhitespace(line.codePointAt(i))) {
        argv.add(line.substring(start, i));
        start = i + 1;
      }
    }
    new ProcessBuilder(argv);
  }

  public static void quietly(String script) {
    inBash(script);
  }

  public static void loudly(String script) {
    inBash(script);
  }

  private static void inBash(String script) {
    new ProcessBuilder("bash", "-c", script); // SHELL
  }
}
