package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The near end of a {@link Worker}. */
final class Remote implements Closeable {
  /** The first touch of a page of the heap costs more than any of the libraries does. */
  private static final List<String> HEAP = List.of("-Xms384m", "-Xmn192m", "-XX:+AlwaysPreTouch");

  private final Contestant contestant;
  private final Process process;
  private final BufferedReader answers;

  Remote(Contestant contestant, Options options) throws IOException {
    this.contestant = contestant;
    List<String> argv = options.java(Worker.class, contestant.id(), options.scratch().toString());
    argv.addAll(1, HEAP);
    process = new ProcessBuilder(argv).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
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
