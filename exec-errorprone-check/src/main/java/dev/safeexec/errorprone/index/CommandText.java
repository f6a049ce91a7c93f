package dev.safeexec.errorprone.index;

import com.google.common.base.Ascii;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.support.Tables;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the constant characters of a string say about commands. */
public final class CommandText {
  private static final Set<String> SCRIPT_FILES = Tables.words(".sh .bash .bat .ps1 .vbs");

  private static final Set<String> NOT_PROGRAMS =
      Tables.words(
          "install zip tar find sort convert compare identify script make cp rm su node time watch command exec env expect");
  private static final Set<String> EVERYDAY =
      Tables.words(
          "cd df du echo ifconfig kill ls lsof mkdir mount netstat ping ps service systemctl touch umask umount");
  private static final Pattern SHELL_LINE =
      Pattern.compile("((/usr)?/bin/)?(ba)?sh -l?c |(?i:cmd(\\.exe)? /c )");

  private CommandText() {}

  static boolean namesScriptVariable(String text) {
    return text.length() > 3
        && Ascii.isUpperCase(text.charAt(1))
        && Program.holdsScript(text.contains("=") ? text.substring(0, text.indexOf('=')) : text);
  }

  /** Whether text is the start of a script file. */
  public static boolean startsScript(String text) {
    return text.startsWith("#!/")
        || text.startsWith("#! /")
        || text.regionMatches(true, 0, "@echo off", 0, 9);
  }

  public static boolean namesScriptFile(String name) {
    int dot = name.lastIndexOf('.');
    return dot >= 0 && name.length() - dot < 6 && SCRIPT_FILES.contains(name.substring(dot));
  }

  static boolean isOption(String text) {
    return text.length() > 1
        && (text.charAt(0) == '-' || text.charAt(0) == '/')
        && text.charAt(1) != ' ';
  }

  /** The program that a string starts with, if it is one that a rule knows. */
  public static @Nullable Program programIn(String text) {
    if (text.length() < 2) {
      return null;
    }
    int space = text.indexOf(' ');
    Program named = Program.find(space < 0 ? text : text.substring(0, space));
    if (named == null && space > 0 && text.indexOf('\\') > 0) {
      named = Program.find(text);
    }
    return named == null || named.has("harmless") ? null : named;
  }

  /** Whether text is a command line for a well-known program, and so no sentence and no query. */
  public static boolean isCommandLine(String text) {
    int space = text.indexOf(' ');
    String first = space < 0 ? "" : text.substring(0, space);
    return EVERYDAY.contains(first)
        || (!NOT_PROGRAMS.contains(first)
            && first.equals(Ascii.toLowerCase(first))
            && programIn(first) != null);
  }

  /** Whether text starts a shell and goes on to its script, as {@code "sh -c "} does. */
  public static boolean startsShell(String text) {
    return SHELL_LINE.matcher(text).lookingAt();
  }

  /** Whether a program's name, as part of a variable's, more often means something else. */
  static boolean isAmbiguous(String program) {
    return NOT_PROGRAMS.contains(program);
  }
}
