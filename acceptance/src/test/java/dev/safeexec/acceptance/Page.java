package dev.safeexec.acceptance;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Markdown file.
 *
 * @param prose the lines outside fenced blocks
 */
record Page(Path file, List<String> prose, List<Block> blocks) {
  static final Path CHECKOUT = Path.of(System.getProperty("checkout")).toAbsolutePath().normalize();

  /** A fenced block, whose text begins at that line of its page. */
  record Block(String language, int line, String text) {}

  static Page readme() {
    return read(CHECKOUT.resolve("README.md"));
  }

  /** Returns the README and everything under docs/. */
  static List<Page> manual() throws IOException {
    return Stream.concat(Stream.of(readme()), under("docs", Integer.MAX_VALUE).stream()).toList();
  }

  static List<Page> under(String directory, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(CHECKOUT.resolve(directory), depth)) {
      return files
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(Page::read)
          .toList();
    }
  }

  static Page read(Path file) {
    try {
      return parse(file.normalize(), Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Page parse(Path file, String text) {
    List<String> lines = text.lines().toList();
    var prose = new ArrayList<String>();
    var blocks = new ArrayList<Block>();
    int opening = -1;
    for (int i = 0; i < lines.size(); i++) {
      boolean fence = lines.get(i).strip().startsWith("```");
      if (fence && opening >= 0) {
        String body = lines.subList(opening + 1, i).stream().collect(joining("\n", "", "\n"));
        blocks.add(new Block(lines.get(opening).strip().substring(3), opening + 2, body));
        opening = -1;
      } else if (fence) {
        opening = i;
      } else if (opening < 0) {
        prose.add(lines.get(i));
      }
    }
    if (opening >= 0) {
      throw new IllegalArgumentException(file + ":" + (opening + 1) + " opens an endless block");
    }
    return new Page(file, prose, blocks);
  }

  /** Returns the path inside the checkout. */
  String name() {
    return CHECKOUT.relativize(file).toString();
  }

  List<Block> blocks(String language) {
    return blocks.stream().filter(block -> block.language().equals(language)).toList();
  }

  /** Returns the text of the only block in that language that has the words. */
  String block(String language, String words) {
    List<Block> found = blocks(language).stream().filter(b -> b.text().contains(words)).toList();
    if (found.size() != 1) {
      throw new AssertionError(
          "%s has %d %s blocks with %s".formatted(name(), found.size(), language, words));
    }
    return found.get(0).text();
  }
}
