package dev.safeexec.errorprone.programs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads from a program's help which options it has, and whether each takes the next word. */
final class HelpText {
  private static final String NAME = "--?[A-Za-z0-9#?@][\\w.+-]*(?<![.-])";

  /** One spelling at the start of what is left of a line, with what is glued to it. */
  private static final Pattern SPELLING =
      Pattern.compile(
          "\\G[\\s,|]*(?:or )?\\[?(" + NAME + ")]?(\\[[^ ]*]|=(?:<[^>]*>|[^\\s,]|,(?! ))*)?");

  /** A value after a space: marked as one, or a word or two that end the column. */
  private static final Pattern VALUE =
      Pattern.compile(
          "\\G (?: *<.*?>\\S*|\\(\\S+\\)|\\[\\S+]\\w\\S*|[a-z][a-z-]*(?: [a-z-]+){1,2}(?= {2}|$)|[\\['\"{]*[A-Z][A-Z0-9_]*(?![a-z])[^\\s,]*"
              + "|[^\\s:\\[-]\\S*(?=,? -| {2}|\t| : |\\s*$)|\\[\\S+[^]\\s](?= {2}|$))");

  private static final Pattern IN_BRACKETS = Pattern.compile("\\[(-[^]\\[]*)");

  private HelpText() {}

  /** Reads the usual layout: one option on a line, its other spellings, and then prose. */
  static Map<String, Boolean> ofList(String help) {
    Map<String, Boolean> options = new LinkedHashMap<>();
    for (String line : help.replace("\t", "    ").lines().toList()) {
      // Further in, only pandoc starts an option, and pads it to the margin.
      if (line.matches(" {0,8}-.*| {24}--\\S+ +")) {
        readLine(line, options);
      }
    }
    return options;
  }

  private static void readLine(String line, Map<String, Boolean> options) {
    List<String> names = new ArrayList<>();
    boolean takesValue = false;
    Matcher spelling = SPELLING.matcher(line);
    for (int at = 0; spelling.find(at); ) {
      // Prose that starts with an option stands further off than another spelling.
      if (!names.isEmpty() && line.startsWith("  ", at) && !spelling.group(1).startsWith("--")) {
        break;
      }
      names.add(spelling.group(1));
      at = spelling.end();
      String glued = spelling.group(2) == null ? "" : spelling.group(2);
      Matcher value = VALUE.matcher(line);
      if (glued.isEmpty() && value.find(at)) {
        at = value.end();
        takesValue = true;
      }
      // kubectl shows a switch with its default.
      takesValue |= glued.startsWith("=") && !glued.matches("=(true|false):");
    }
    for (String name : names) {
      options.putIfAbsent(name, takesValue);
    }
  }

  /** Reads a synopsis such as {@code [-46A] [-b address]}. */
  static Map<String, Boolean> ofSynopsis(String help) {
    Map<String, Boolean> options = new LinkedHashMap<>();
    for (Matcher group = IN_BRACKETS.matcher(help); group.find(); ) {
      List<String> spellings = List.of(group.group(1).strip().split(" ?\\| ?(?=-)"));
      boolean takesValue = spellings.stream().anyMatch(each -> each.matches("(?s).*[ =].*"));
      for (String spelling : spellings) {
        String name = spelling.replaceAll("(?s)[ =].*", "");
        if (takesValue || name.startsWith("--")) {
          options.putIfAbsent(name, takesValue);
        } else {
          name.chars().skip(1).forEach(letter -> options.putIfAbsent("-" + (char) letter, false));
        }
      }
    }
    options.remove("--");
    return options;
  }

  /** Reads zip's table, whose columns are the short name, the long name and the kind of value. */
  static Map<String, Boolean> ofColumns(String help) {
    Map<String, Boolean> options = new LinkedHashMap<>();
    Pattern.compile("(?m)^ (\\w\\S?) +([\\w-]+) +(req |list )?")
        .matcher(help.substring(help.indexOf(" 0 ")))
        .results()
        .forEach(option -> {
          options.put("-" + option.group(1), option.group(3) != null);
          options.put("--" + option.group(2), option.group(3) != null);
        });
    return options;
  }

  /** Reads options that follow each other on a line, with values in capitals, as find has them. */
  static Map<String, Boolean> ofRunningText(String help) {
    Map<String, Boolean> options = new LinkedHashMap<>();
    Pattern.compile("(?<= )(-[a-z][\\w-]*)( (?!EXPR)[A-Z\\[])?")
        .matcher(help)
        .results()
        .forEach(option -> options.putIfAbsent(option.group(1), option.group(2) != null));
    return options;
  }
}
