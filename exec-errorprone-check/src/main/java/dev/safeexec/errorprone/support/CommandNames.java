package dev.safeexec.errorprone.support;

import com.google.common.base.Ascii;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the name of a variable or a method says about commands. */
public final class CommandNames {
  private static final String COMMAND = "command|cmd|commandline|cmdline|script";
  private static final String ARGUMENTS =
      "args|arglist|arguments|argv|options|opts|flags|params|parameters|switches";
  private static final String SUFFIX = "s?_?(str|string|line|text|list|array|parts|to[a-z]+)?\\d?";
  private static final Pattern WHOLE = Pattern.compile("(?i).*(" + COMMAND + ")" + SUFFIX);
  private static final Pattern PART =
      Pattern.compile("(?i).*(" + COMMAND + "|" + ARGUMENTS + ")" + SUFFIX);
  private static final Pattern PROGRAM =
      Pattern.compile("(?i).*(executable|exe|program|binary|shell|interpreter)(_?path|_?name)?");
  private static final Pattern SHELL =
      Pattern.compile(
          "(.*(?i:shell|bash|interpreter)|sh(?=[A-Z_]|$)|SH(?=_|$)|.*Sh(?=[A-Z]|$))_?(?i:path|command|cmd|exe|executable|name|bin|binary|program|location)?");
  private static final Pattern RUNS =
      Pattern.compile("(?i).*(exec|run|shell|command|cmd|script|launch|spawn).*");
  private static final Pattern SPLITS =
      Pattern.compile(
          "(?i)(tokeni[sz]e|translateCommandline|shellSplit|(split|parse|tokeni[sz]e|crack)(Command|Cmd|Arg|Option|Quoted|Shell|Word)\\w*)");

  private static final Pattern NAMED_PROGRAM =
      Pattern.compile(
          "(?i)(?:get|find|resolve)?([a-z]{2,10}?)_?(?:(?:command|cmd|executable|exec|exe|binary|bin|program|client)(?:_?path|_?name)?|path)");
  private static final Pattern EXECUTABLE =
      Pattern.compile("(?i).*(executable|exe|binary)(_?path)?");
  private static final Set<String> WELL_KNOWN =
      Tables.words("git ssh svn hg docker kubectl ffmpeg python adb curl rsync scp");
  private static final Pattern RUNS_LINE =
      Pattern.compile(
          "(exec|execute|run)([A-Z][a-z]+){0,2}?(Command|Cmd|Shell|Bash)\\w*|exec|execute|shell|bash|sh");
  private static final Pattern SETS_LINE = Pattern.compile("(c|(set|with)C)ommand(Line)?");
  private static final Set<String> ANY_WORD =
      Tables.words("a arg argument element item param parameter part s str text token value word");

  private CommandNames() {}

  /** Whether a variable holds a whole command or script. */
  public static boolean isCommand(String name) {
    return WHOLE.matcher(name).matches();
  }

  /** Whether a variable holds a command or several of its words, and not one value. */
  public static boolean isCommandPart(String name) {
    return PART.matcher(name).matches();
  }

  public static boolean isCommandOrProgram(String name) {
    return isCommandPart(name) || PROGRAM.matcher(name).matches();
  }

  /** Whether a parameter takes any word, so that only its callers know which. */
  public static boolean isAnyWord(String name) {
    return ANY_WORD.contains(name);
  }

  public static boolean isShell(String name) {
    return SHELL.matcher(name).matches();
  }

  /**
   * The program that a name such as {@code getGitCommand} or {@code FFMPEG_PATH} speaks of; null if
   * it is of no such form.
   */
  public static @Nullable String programOf(String name) {
    Matcher matcher = NAMED_PROGRAM.matcher(name);
    if (!matcher.matches()) {
      return WELL_KNOWN.contains(name) ? name : null;
    }
    // A command for ssh is the remote one.
    return name.matches("(?i).*ssh_?(command|cmd)") ? null : Ascii.toLowerCase(matcher.group(1));
  }

  /** Whether such a name can only mean a program's file, as {@code nodeExecutable} does. */
  public static boolean isExecutable(String name) {
    return EXECUTABLE.matcher(name).matches();
  }

  /** Whether a method is named for running something. */
  public static boolean runs(String name) {
    return RUNS.matcher(name).matches();
  }

  /** Whether a method is named for running a command line. */
  public static boolean runsLine(String name) {
    return RUNS_LINE.matcher(name).matches();
  }

  /** Whether a method is named for giving a builder its command line. */
  public static boolean setsLine(String name) {
    return SETS_LINE.matcher(name).matches();
  }

  /** Whether a method is named for cutting a command line into words. */
  public static boolean splits(String name) {
    return SPLITS.matcher(name).matches();
  }
}
