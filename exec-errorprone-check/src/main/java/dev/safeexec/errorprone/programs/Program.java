package dev.safeexec.errorprone.programs;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one program reads its arguments: a row of {@code programs.txt}, which explains the columns.
 *
 * @param name the name under which it was looked up, for messages
 * @param keys matches the names of the settings whose value is a script
 */
public record Program(
    String name, Map<String, Option> options, Map<String, String> traits, Pattern keys) {

  /** What an option does to the words after it. */
  public enum Option {
    SWITCH,
    ATTACHED,
    VALUE,
    PAIR,
    SCRIPT,
    HOOK,
    SETTING,
    SOURCE,
    OPERAND,
    REST,
    FILE,
    STDIN,
    COMMAND,
    ENTRYPOINT,
    /** The row does not say. */
    UNLISTED;

    boolean takesNextWord() {
      return switch (this) {
        case SWITCH, ATTACHED, OPERAND, STDIN, UNLISTED -> false;
        default -> true;
      };
    }
  }

  /** What the operands are, once those to be skipped have passed. */
  public enum Operands {
    DATA,
    MIXED,
    COMMAND,
    SCRIPT,
    LINE
  }

  private static final CharMatcher VERSION = CharMatcher.anyOf("0123456789.-");
  private static final Map<String, String> ROWS = readRows();

  /** Rows are parsed on first use: a compilation needs few of them, and most need none. */
  private static final Map<String, Program> PARSED = new ConcurrentHashMap<>();

  /**
   * The program that a path or a name such as {@code /usr/bin/python3.12} means, if it is known.
   */
  public static @Nullable Program find(String path) {
    int start = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
    if (path.length() - start > 24) {
      return null;
    }
    String name = Ascii.toLowerCase(path.substring(start));
    if (name.endsWith(".exe")) {
      name = name.substring(0, name.length() - 4);
    }
    Program program = row(name, name);
    return program != null ? program : row(VERSION.trimTrailingFrom(name), name);
  }

  /** Whether some program runs the value of this environment variable as a script. */
  public static boolean holdsScript(String variable) {
    return !variable.isEmpty()
        && Ascii.isUpperCase(variable.charAt(variable.length() > 1 ? 1 : 0))
        && parsed("options/environment").keys.matcher(variable).matches();
  }

  /** Whether a setting of this shape, {@code KEY=VALUE}, has an unknown part in a script. */
  boolean setsScript(String setting) {
    String text = setting.stripLeading();
    // ssh also takes a space for the equals sign.
    int end = CharMatcher.anyOf("= ").indexIn(text);
    return end > 0
        && text.lastIndexOf(Text.HOLE) > end
        && keys.matcher(text.substring(0, end)).matches();
  }

  /** The row for a subcommand, or else the row for all other subcommands, if there is one. */
  @Nullable Program subcommand(String word) {
    String family = traits.get("sub");
    String title = word.indexOf(Text.HOLE) < 0 ? name + " " + word : name;
    Program program = row(family + "/" + word, title);
    return program != null ? program : row(family + "/*", title);
  }

  /** Whether a word ends the command that one of this program's options began. */
  boolean isTerminator(String word) {
    return Tables.COMMAS.splitToList(traits.getOrDefault("until", "")).contains(word);
  }

  public boolean has(String trait) {
    return traits.containsKey(trait);
  }

  public int skipped() {
    return Integer.parseInt(traits.getOrDefault("skip", "0"));
  }

  public Operands operands() {
    return Operands.valueOf(Ascii.toUpperCase(traits.getOrDefault("then", "mixed")));
  }

  /** What a whole option does. */
  public Option option(String word) {
    String name = has("windows") ? Ascii.toLowerCase(word) : word;
    Option listed = options.get(name);
    if (listed != null) {
      return listed;
    }
    String family = name.length() == 2 ? "-" : name.substring(0, name.indexOf('-', 2) + 1);
    return options.getOrDefault(family + "*", Option.UNLISTED);
  }

  /** Whether an option that is not listed more likely takes a value than not. */
  boolean unlistedTakesValue() {
    return "value".equals(traits.get("others"));
  }

  private static @Nullable Program row(String key, String name) {
    if (!ROWS.containsKey(key)) {
      return null;
    }
    Program row = parsed(key);
    return new Program(name, row.options, row.traits, row.keys);
  }

  private static Program parsed(String key) {
    // Not computeIfAbsent: a row may ask for another.
    Program program = PARSED.get(key);
    if (program == null) {
      program = parse(key, Objects.requireNonNull(ROWS.get(key), key));
      PARSED.put(key, program);
    }
    return program;
  }

  private static Map<String, String> readRows() {
    Map<String, String> rows = new HashMap<>();
    for (String row : Tables.rows("programs.txt")) {
      int colon = row.indexOf(':');
      String columns = row.substring(colon + 1);
      Tables.WORDS.split(row.substring(0, colon)).forEach(name -> rows.put(name, columns));
    }
    return rows;
  }

  private static Program parse(String name, String row) {
    Map<String, Option> options = new HashMap<>();
    Map<String, String> traits = new HashMap<>();
    List<String> keys = new ArrayList<>();
    for (String column : Tables.WORDS.split(row)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(column);
      String value = parts.size() > 1 ? parts.get(1) : "";
      Option option = Enums.getIfPresent(Option.class, Ascii.toUpperCase(parts.get(0))).orNull();
      if (option != null) {
        Tables.COMMAS.split(value).forEach(spelling -> spell(spelling, option, options));
      } else if (parts.get(0).equals("keys")) {
        keys.add(value.replace(".", "\\.").replace("*", ".*").replace(',', '|'));
      } else if (parts.get(0).equals("with")) {
        parsed(value).options.forEach(options::putIfAbsent);
        keys.add(parsed(value).keys.pattern());
      } else {
        traits.put(parts.get(0), value);
      }
    }
    String anyKey = keys.isEmpty() ? "(?!)" : String.join("|", keys);
    return new Program(name, options, traits, Pattern.compile(anyKey, Pattern.CASE_INSENSITIVE));
  }

  /** Adds an option; {@code -c[ommand]} stands for each abbreviation from {@code -c} up. */
  private static void spell(String spelling, Option option, Map<String, Option> options) {
    String full = CharMatcher.anyOf("[]").removeFrom(spelling);
    int shortest = spelling.contains("[") ? spelling.indexOf('[') : full.length();
    for (int length = shortest; length <= full.length(); length++) {
      options.put(full.substring(0, length), option);
    }
  }

  // The name decides the row, and parser states are hashed often.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Program program && name.equals(program.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
