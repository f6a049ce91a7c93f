package dev.safeexec.testing;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.WriteEnd;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The three streams of one fake process, each leading where the command says. */
final class FakeStreams {
  /** Where a fake's stdout or stderr leads. */
  interface Output {
    /** Returns false if nobody reads it any more. */
    boolean write(byte[] bytes, int offset, int length) throws IOException;

    default void awaitRoom() throws IOException {}

    default void close() {}
  }

  private static final Output NOWHERE = (bytes, offset, length) -> true;

  final MemoryPipe stdin;
  private final MemoryPipe stdoutPipe;

  // Set by open(), before the process begins.
  Output stdout = NOWHERE;
  Output stderr = NOWHERE;
  boolean readsStage;
  @Nullable WriteEnd stdinEnd;
  @Nullable ReadEnd stdoutEnd;
  @Nullable ReadEnd stderrEnd;

  /** Takes the pipes that it shares with its neighbours, if it is a stage. */
  FakeStreams(MemoryPipe stdin, MemoryPipe stdoutPipe) {
    this.stdin = stdin;
    this.stdoutPipe = stdoutPipe;
  }

  void open(List<Redirect> redirects) throws IOException {
    Redirect in = redirects.get(0);
    readsStage = in == Redirect.Simple.STAGE;
    if (in == Redirect.Simple.PIPE) {
      stdinEnd = stdin.openWriteEnd();
    } else if (!readsStage) {
      // A fake never takes the test's own stdin.
      byte[] all =
          in instanceof Redirect.ToFile file ? Files.readAllBytes(file.path()) : new byte[0];
      stdin.add(all, 0, all.length);
      stdin.closeWriter();
    }
    stdout = output(redirects.get(1), stdoutPipe, System.out);
    stdoutEnd = redirects.get(1) == Redirect.Simple.PIPE ? stdoutPipe.openReadEnd() : null;
    MemoryPipe stderrPipe = new MemoryPipe(null);
    Redirect err = redirects.get(2);
    stderr = err == Redirect.Simple.MERGE ? stdout : output(err, stderrPipe, System.err);
    stderrEnd = err == Redirect.Simple.PIPE ? stderrPipe.openReadEnd() : null;
  }

  private static Output output(Redirect redirect, MemoryPipe pipe, PrintStream inherited)
      throws IOException {
    if (redirect instanceof Redirect.ToFile file) {
      return new ToFile(
          Files.newOutputStream(file.path(), CREATE, file.append() ? APPEND : TRUNCATE_EXISTING));
    } else if (redirect == Redirect.Simple.INHERIT) {
      return (bytes, offset, length) -> {
        inherited.write(bytes, offset, length);
        inherited.flush();
        return true;
      };
    }
    return redirect == Redirect.Simple.NULL_DEVICE ? NOWHERE : new ToPipe(pipe);
  }

  /** Closes the fake's ends, as its exit does. */
  void close() {
    stdin.closeReader();
    stdout.close();
    stderr.close();
  }

  /** Closes the lifecycle's ends too, for a start that failed. */
  void abandon() {
    close();
    if (stdinEnd != null) {
      stdinEnd.close();
    }
    if (stdoutEnd != null) {
      stdoutEnd.close();
    }
    if (stderrEnd != null) {
      stderrEnd.close();
    }
  }

  private record ToPipe(MemoryPipe pipe) implements Output {
    @Override
    public boolean write(byte[] bytes, int offset, int length) {
      return pipe.add(bytes, offset, length);
    }

    @Override
    public void awaitRoom() throws IOException {
      pipe.awaitRoom();
    }

    @Override
    public void close() {
      pipe.closeWriter();
    }
  }

  private record ToFile(OutputStream file) implements Output {
    @Override
    public boolean write(byte[] bytes, int offset, int length) throws IOException {
      file.write(bytes, offset, length);
      return true;
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
