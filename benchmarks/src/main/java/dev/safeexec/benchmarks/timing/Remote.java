package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;

/** The near end of a {@link Worker}. */
final class Remote implements Closeable {
  private final Contestant contestant;
  private final Process process;
  private final BufferedReader answers;

  Remote(Contestant contestant, Options options) throws IOException {
    this.contestant = contestant;
    process =
        new ProcessBuilder(
                options.java(Worker.class, contestant.id(), options.scratch().toString()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    answers = process.errorReader(UTF_8);
  }

  /** Returns the nanoseconds that one operation takes, or NaN if the library cannot do it. */
  double time(Work work, long sliceNanos) throws IOException {
    return ask("time " + work.id() + " " + sliceNanos);
  }

  double ask(String request) throws IOException {
    process.getOutputStream().write((request + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    for (String line; (line = answers.readLine()) != null; ) {
      if (line.startsWith(Worker.ANSWER)) {
        return Double.parseDouble(line.substring(Worker.ANSWER.length()));
      }
      System.err.println(contestant.id() + ": " + line);
    }
    throw new IOException("The JVM of " + contestant.id() + " ended during: " + request);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    answers.transferTo(Writer.nullWriter());
    process.onExit().join();
  }
}
