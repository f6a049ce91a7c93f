package dev.safeexec.commons;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.ExecuteResultHandler;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.ProcessDestroyer;
import org.apache.commons.exec.PumpStreamHandler;

/** What the tests of the bridge share. */
final class Fixtures {
  private Fixtures() {}

  static CommandLine sh(String script, String... values) {
    return new CommandLine("sh")
        .addArguments(new String[] {"-c", script, "sh"}, false)
        .addArguments(values, false);
  }

  static ByteArrayOutputStream capture(Executor executor) {
    var output = new ByteArrayOutputStream();
    executor.setStreamHandler(new PumpStreamHandler(output));
    return output;
  }

  static String output(Executor executor, CommandLine line) throws IOException {
    var output = capture(executor);
    executor.execute(line);
    return output.toString(UTF_8);
  }

  static ExecuteException failure(Executor executor, CommandLine line) {
    return catchThrowableOfType(ExecuteException.class, () -> executor.execute(line));
  }

  /** A null timeout is none. */
  static ExecuteWatchdog watch(Executor executor, Duration timeout) {
    Duration limit = timeout == null ? ExecuteWatchdog.INFINITE_TIMEOUT_DURATION : timeout;
    executor.setWatchdog(ExecuteWatchdog.builder().setTimeout(limit).get());
    return executor.getWatchdog();
  }

  static Path executable(Path file, String text) throws IOException {
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
  }

  /** Executes asynchronously, and gives the exit value or the exception. */
  static CompletableFuture<Object> start(Executor executor, CommandLine line) throws IOException {
    var end = new CompletableFuture<>();
    executor.execute(
        line,
        new ExecuteResultHandler() {
          @Override
          public void onProcessComplete(int exitValue) {
            end.complete(exitValue);
          }

          @Override
          public void onProcessFailed(ExecuteException e) {
            end.complete(e);
          }
        });
    return end;
  }

  /** A stream handler that only keeps the streams. */
  static class Streams implements ExecuteStreamHandler {
    volatile OutputStream stdin;
    volatile InputStream stdout;
    volatile InputStream stderr;

    @Override
    public void setProcessInputStream(OutputStream stream) throws IOException {
      stdin = stream;
    }

    @Override
    public void setProcessOutputStream(InputStream stream) throws IOException {
      stdout = stream;
    }

    @Override
    public void setProcessErrorStream(InputStream stream) {
      stderr = stream;
    }

    @Override
    public void start() throws IOException {}

    @Override
    public void stop() throws IOException {}
  }

  /** A destroyer that shows what it was given. */
  static final class Registry implements ProcessDestroyer {
    final CompletableFuture<Process> added = new CompletableFuture<>();
    final CompletableFuture<Process> removed = new CompletableFuture<>();

    Registry(Executor executor) {
      executor.setProcessDestroyer(this);
    }

    @Override
    public boolean add(Process process) {
      return added.complete(process);
    }

    @Override
    public boolean remove(Process process) {
      return removed.complete(process);
    }

    @Override
    public int size() {
      return added.isDone() && !removed.isDone() ? 1 : 0;
    }
  }
}
