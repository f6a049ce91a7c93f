package dev.safeexec.errorprone.programs;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one program reads its arguments: a row of {@code programs.txt}, which explains the columns.
 *
 * @param name the name under which it was looked up, for messages
 */
public record Program(String name, Map<String, Option> options, Map<String, String> traits) {

  /** What an option does to the words after it. */
  public enum Option {
    SWITCH,
    VALUE,
    PAIR,
    SCRIPT,
    SOURCE,
    OPERAND,
    REST,
    FILE,
    STDIN,
    COMMAND,
    ENTRYPOINT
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
  private static final Map<String, Program> PARSED = new java.util.concurrent.ConcurrentHashMap<>();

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

  /** The row for a subcommand, or else the row for all other subcommands, if there is one. */
  @Nullable Program subcommand(String word) {
    String family = traits.get("sub");
    String title = word.indexOf(Text.HOLE) < 0 ? name + " " + word : name;
    Program program = row(family + "/" + word, title);
    return program != null ? program : row(family + "/*", title);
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

  /** What a whole option does. A program that lists its switches gives every other a value. */
  public Option option(String word) {
    Option listed = options.get(has("windows") ? Ascii.toLowerCase(word) : word);
    if (listed != null) {
      return listed;
    }
    return has("switch") && word.startsWith("-") ? Option.VALUE : Option.SWITCH;
  }

  private static @Nullable Program row(String key, String name) {
    String row = ROWS.get(key);
    if (row == null) {
      return null;
    }
    Program parsed = PARSED.computeIfAbsent(key, unused -> parse(key, row));
    return new Program(name, parsed.options, parsed.traits);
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
    for (String column : Tables.WORDS.split(row)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(column);
      String value = parts.size() > 1 ? parts.get(1) : "";
      traits.put(parts.get(0), value);
      for (Option option : Option.values()) {
        if (Ascii.equalsIgnoreCase(option.name(), parts.get(0))) {
          Tables.COMMAS.split(value).forEach(spelling -> spell(spelling, option, options));
        }
      }
    }
    return new Program(name, options, traits);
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
