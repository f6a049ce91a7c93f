package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import java.util.ArrayList;
import java.util.List;

/**
 * The arguments that make cmd.exe run a batch file. Between quotes it takes every character as it
 * is, except for a quote, a line end, {@code %} and, where a script turns on delayed expansion,
 * {@code !}. Those are refused.
 *
 * <p>So are {@code & | < >}. They would reach the script, but everyday lines in it, such as {@code
 * if "%1"==""}, put an argument outside its quotes, and they would then run commands.
 */
final class BatchCall {
  private static final String REFUSED = "\"%!&|<>";

  /** With letters and digits, what is known to need no quotes. */
  private static final String PLAIN = "_-.:\\/@+~#$";

  /**
   * No AutoRun command and no delayed expansion, whatever the registry says. After {@code /c},
   * cmd.exe would drop the first and last quote if the command began with one, so it begins with
   * {@code @}, which only turns the echo off.
   */
  private static final List<String> SWITCHES = List.of("/d", "/e:on", "/v:off", "/s", "/c", "@");

  private BatchCall() {}

  static List<String> words(String script, List<String> arguments, String directory)
      throws LaunchException {
    if (script.indexOf('%') >= 0) {
      throw unsafe("its path holds a %");
    }
    if (directory.startsWith("\\\\")) {
      throw LaunchException.unsupported(
          "it is a batch file, and cmd.exe would run it in the Windows directory, because the working directory is a network path. Map that to a drive letter.");
    }
    List<String> words = new ArrayList<>(SWITCHES);
    words.add('"' + script + '"');
    for (int i = 0; i < arguments.size(); i++) {
      words.add(word(arguments.get(i), i + 1));
    }
    return words;
  }

  private static String word(String value, int index) throws LaunchException {
    boolean plain = !value.isEmpty();
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if ((c < ' ' && c != '\t') || REFUSED.indexOf(c) >= 0) {
        throw unsafe("argument " + index + " holds a control character or one of " + REFUSED);
      }
      plain &= (c <= 'z' && Character.isLetterOrDigit(c)) || PLAIN.indexOf(c) >= 0;
    }
    if (plain) {
      return value;
    }
    // The script would see the backslash, but a program that it passes the argument to would not.
    if (value.endsWith("\\")) {
      throw unsafe("argument " + index + " needs quotes and ends in a backslash");
    }
    return '"' + value + '"';
  }

  private static LaunchException unsafe(String reason) {
    return LaunchException.notAProgram(
        "it is a batch file, so cmd.exe parses its command line, and "
            + reason
            + ". Run the program that the batch file wraps, or pass the value in a file.");
  }
}
