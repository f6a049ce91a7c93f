package dev.safeexec.testing;

import dev.safeexec.command.Signal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a fake does in one call. */
record Script(List<Write> writes, List<Signal> ignored, Ending ending) {
  static final Script SILENT = new Script(List.of(), List.of(), new Ending.Exits(0));

  /** A piece of output. */
  record Write(boolean toStderr, Function<Charset, byte[]> encoded) {
    static Write text(boolean toStderr, String text) {
      return new Write(toStderr, Objects.requireNonNull(text, "text")::getBytes);
    }

    static Write bytes(boolean toStderr, byte[] bytes) {
      byte[] copy = bytes.clone();
      return new Write(toStderr, charset -> copy);
    }
  }

  Script writing(Write write) {
    return new Script(Stream.concat(writes.stream(), Stream.of(write)).toList(), ignored, ending);
  }

  Script ignoring(Signal signal) {
    return new Script(writes, Stream.concat(ignored.stream(), Stream.of(signal)).toList(), ending);
  }

  Script ending(Ending how) {
    return new Script(writes, ignored, how);
  }
}
