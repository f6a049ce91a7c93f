package dev.safeexec.benchmarks.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;

/**
 * What programs print. It is saved and replayed by {@code cat}, so that the reader sets the pace.
 */
enum LineInput {
  LOG("Log lines, one in a hundred with an accent"),
  DIFF("`git log -p`"),
  CYRILLIC("Cyrillic prose"),
  FIND("`find /usr`"),
  SEQ("`seq`");

  private static final int SIZE = 40_000_000;

  final String title;

  LineInput(String title) {
    this.title = title;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Writes about 40 MB, repeating the output as often as that takes. */
  Path write(Path directory) throws IOException {
    byte[] once =
        switch (this) {
          case LOG -> log().getBytes(UTF_8);
          case DIFF -> output(Command.of("git", "log", "-p", "-n", "200"));
          case CYRILLIC -> prose().getBytes(UTF_8);
          case FIND -> output(Command.of("find", "/usr", "-maxdepth", "6").okExitCodes(0, 1));
          case SEQ -> output(Command.of("seq", "5000000"));
        };
    Path file = directory.resolve(id());
    try (var out = new FileOutputStream(file.toFile())) {
      for (long written = 0;
          written < SIZE - once.length / 2 || written == 0;
          written += once.length) {
        out.write(once);
      }
      out.getFD().sync();
    }
    return file;
  }

  private static byte[] output(Command command) {
    return command.maxBuffer(1 << 30).stderr(Sink.discard()).run().stdout().bytes();
  }

  private static String log() {
    var random = new Random(1);
    var text = new StringBuilder();
    for (int i = 0; i < 20_000; i++) {
      text.append(
          String.format(
              Locale.ROOT,
              "2027-01-04T10:%02d:%02d.%03dZ %s [worker-%d] GET /orders/%d%s from %s took %d ms\n",
              i / 600,
              i / 10 % 60,
              random.nextInt(1000),
              random.nextInt(20) == 0 ? "WARN" : "INFO",
              random.nextInt(16),
              random.nextInt(1 << 20),
              "/items".repeat(random.nextInt(6)),
              random.nextInt(100) == 0 ? "Orléans" : "Leeds",
              random.nextInt(3000)));
    }
    return text.toString();
  }

  private static String prose() {
    String[] words =
        "программа запускает другой процесс и читает его вывод, пока тот не закончится; в строке бывает от двух до пятнадцати слов."
            .split(" ", -1);
    var random = new Random(1);
    var text = new StringBuilder();
    for (int line = 0; line < 20_000; line++) {
      for (int count = 2 + random.nextInt(14); count > 0; count--) {
        text.append(words[random.nextInt(words.length)]).append(count > 1 ? ' ' : '\n');
      }
    }
    return text.toString();
  }
}
