package dev.safeexec.benchmarks;

import dev.safeexec.benchmarks.libraries.Contestant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The words after a table's name.
 *
 * @param rows the rows to run, or none for all
 * @param only the columns to run, or none for the table's own
 * @param seconds the time to spread over the rows
 * @param jvm options for each contestant's JVM
 * @param scratch a directory that lasts as long as the run
 */
public record Options(
    List<String> rows, List<Contestant> only, double seconds, List<String> jvm, Path scratch) {

  static Options parse(List<String> words, Path scratch) {
    var rows = new ArrayList<String>();
    var only = new ArrayList<Contestant>();
    var jvm = new ArrayList<String>();
    double seconds = 30;
    for (String word : words) {
      String value = word.substring(word.indexOf('=') + 1);
      if (word.startsWith("--only=")) {
        Stream.of(value.split(",", -1)).map(Contestant::of).forEach(only::add);
      } else if (word.startsWith("--seconds=")) {
        seconds = Double.parseDouble(value);
      } else if (word.startsWith("--jvm=")) {
        jvm.add(value);
      } else if (word.startsWith("-")) {
        throw new IllegalArgumentException("No option is called " + word);
      } else {
        rows.add(word);
      }
    }
    return new Options(rows, only, seconds, jvm, scratch);
  }

  /** Returns the chosen columns. */
  public List<Contestant> columns(Contestant... usual) {
    return only.isEmpty() ? List.of(usual) : only;
  }

  /** Returns the chosen rows. */
  public <T> List<T> select(List<T> all, Function<T, String> id) {
    List<String> known = all.stream().map(id).toList();
    if (!known.containsAll(rows)) {
      throw new IllegalArgumentException("The rows of this table are " + known);
    }
    return all.stream().filter(row -> rows.isEmpty() || rows.contains(id.apply(row))).toList();
  }

  /** Returns the command that runs a main class of this jar in a new JVM. */
  public List<String> java(Class<?> main, String... args) {
    return java(System.getProperty("java.class.path"), main, args);
  }

  /** Returns the command that runs a main class in a new JVM. */
  public List<String> java(String classPath, Class<?> main, String... args) {
    var argv = new ArrayList<String>();
    argv.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    argv.add("--enable-native-access=ALL-UNNAMED");
    argv.addAll(jvm);
    argv.addAll(List.of("-cp", classPath, main.getName()));
    argv.addAll(List.of(args));
    return argv;
  }
}
