package dev.safeexec.benchmarks.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.zeroturnaround.exec.stream.TeeOutputStream;

/**
 * What to run, in terms that every library can be asked for.
 *
 * @param stages one argv, or several for a pipeline
 * @param bufferSize how much to read at once, where the caller does the reading
 */
public record Job(
    List<List<String>> stages,
    Input input,
    Output output,
    Map<String, String> environment,
    @Nullable Duration timeout,
    int bufferSize) {

  /** Where stdin comes from. */
  public sealed interface Input {
    /** The library's default. */
    record None() implements Input {}

    /** The stdin of the JVM. */
    record Inherited() implements Input {}

    /** A string. */
    record Text(String text) implements Input {}

    /** A file. */
    record FromFile(Path file) implements Input {}

    /** Bytes in memory, handed over in the given form. */
    record Bytes(ByteBuffer data, Form form) implements Input {}

    /** An array, an {@code InputStream}, or writes by the caller. */
    enum Form {
      ARRAY,
      STREAM,
      WRITES
    }
  }

  /** What becomes of stdout. A library that only calls back does so for the live kinds too. */
  public enum Output {
    /** Into memory, under the library's default limit. */
    CAPTURE,
    /** Into memory, with the limit lifted. */
    CAPTURE_ALL,
    FILE,
    APPEND,
    DISCARD,
    INHERIT,
    /** To an {@code OutputStream}. */
    STREAM,
    /** To a consumer of lines. */
    LINES,
    /** Both into memory and to an {@code OutputStream}. */
    TEE,
    LIVE_BYTES,
    LIVE_TRANSFER,
    LIVE_LINES,
    LIVE_RECORDS,
    /** Read one line, then end the child and its descendants. */
    STOP_AT_FIRST_LINE,
    /** Write a line and read its echo, {@link #TURNS} times. */
    CONVERSATION
  }

  /** The length of a conversation. */
  public static final int TURNS = 1000;

  /** Describes a command whose output is captured. */
  public static Job of(String... argv) {
    return of(List.of(argv));
  }

  /** Describes a command whose output is captured. */
  public static Job of(List<String> argv) {
    return pipeline(List.of(argv));
  }

  /** Describes a pipeline whose output is captured. */
  public static Job pipeline(List<List<String>> stages) {
    return new Job(stages, new Input.None(), Output.CAPTURE, Map.of(), null, 65_536);
  }

  /** Returns the argv of a job that is no pipeline. */
  public List<String> argv() {
    if (stages.size() > 1) {
      throw new UnsupportedOperationException("pipelines");
    }
    return stages.get(0);
  }

  public Job from(Input source) {
    return new Job(stages, source, output, environment, timeout, bufferSize);
  }

  public Job to(Output sink) {
    return new Job(stages, input, sink, environment, timeout, bufferSize);
  }

  public Job adding(Map<String, String> variables) {
    return new Job(stages, input, output, variables, timeout, bufferSize);
  }

  public Job within(Duration limit) {
    return new Job(stages, input, output, environment, limit, bufferSize);
  }

  public Job reading(int bytes) {
    return new Job(stages, input, output, environment, timeout, bytes);
  }

  /** Returns the input for a library that takes only streams, or null if there is none. */
  @Nullable InputStream openInput() throws IOException {
    if (input instanceof Input.Text text) {
      return new ByteArrayInputStream(text.text().getBytes(UTF_8));
    } else if (input instanceof Input.Bytes bytes) {
      return new ByteArrayInputStream(bytes.data().array());
    } else if (input instanceof Input.FromFile file) {
      return new FileInputStream(file.file().toFile());
    } else if (input instanceof Input.Inherited) {
      throw new UnsupportedOperationException("inherited stdin");
    }
    return null;
  }

  boolean wantsLines() {
    return output == Output.LINES || output == Output.LIVE_LINES;
  }

  /** Returns the destination of bytes for a library that takes only streams. */
  OutputStream openOutput(Tally tally, ByteArrayOutputStream captured) throws IOException {
    return switch (output) {
      case CAPTURE, CAPTURE_ALL -> captured;
      case FILE, APPEND -> new FileOutputStream(tally.file().toFile(), output == Output.APPEND);
      case DISCARD -> OutputStream.nullOutputStream();
      case STREAM, LIVE_BYTES, LIVE_TRANSFER -> tally;
      case TEE -> new TeeOutputStream(captured, tally);
      default -> throw new UnsupportedOperationException(output.name());
    };
  }
}
