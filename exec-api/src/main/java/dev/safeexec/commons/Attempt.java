package dev.safeexec.commons;

import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.run.settings.LeftoverRule;
import dev.safeexec.internal.run.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.ExecuteResultHandler;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.PumpStreamHandler;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code execute}. commons-exec's own code drives the handlers, the watchdog and the
 * destroyer, in its own order; this supplies the process, and ends it on every way out.
 */
final class Attempt extends DefaultExecutor {
  /** Makes the command to run. */
  interface Recipe {
    Command command(CommandLine line, @Nullable Map<String, String> environment);
  }

  private final Recipe recipe;
  private final ExecuteStreamHandler streams;
  private final @Nullable ThreadFactory threadFactory;
  private final boolean daemon;

  /** Confined to the thread that launches. */
  private @Nullable ChildProcess process;

  @SuppressWarnings("deprecation") // A subclass has no other constructor or setter.
  Attempt(Executor settings, Recipe recipe, @Nullable ThreadFactory threadFactory, boolean daemon) {
    this.recipe = recipe;
    this.threadFactory = threadFactory;
    this.daemon = daemon;
    streams = Objects.requireNonNull(settings.getStreamHandler(), "The stream handler is null.");
    setStreamHandler(new CheckedStreams());
    setWatchdog(settings.getWatchdog());
    setProcessDestroyer(settings.getProcessDestroyer());
    setWorkingDirectory(settings.getWorkingDirectory());
  }

  @Override
  public int execute(CommandLine line, @Nullable Map<String, String> environment)
      throws IOException {
    try {
      return super.execute(line, environment);
    } catch (ExecuteException e) {
      throw explained(e);
    } finally {
      release();
    }
  }

  @Override
  public void execute(
      CommandLine line, @Nullable Map<String, String> environment, ExecuteResultHandler handler)
      throws IOException {
    super.execute(
        line,
        environment,
        new ExecuteResultHandler() {
          @Override
          public void onProcessComplete(int exitValue) {
            release();
            handler.onProcessComplete(exitValue);
          }

          @Override
          public void onProcessFailed(ExecuteException e) {
            ExecuteException failure = explained(e);
            release();
            handler.onProcessFailed(failure);
          }
        });
  }

  @Override
  protected Thread createThread(Runnable body, String name) {
    Runnable releasing =
        () -> {
          try {
            body.run();
          } finally {
            release();
          }
        };
    Thread thread =
        threadFactory == null
            ? super.createThread(releasing, name)
            : Objects.requireNonNull(
                threadFactory.newThread(releasing), "The thread factory made no thread.");
    thread.setDaemon(daemon);
    return thread;
  }

  @Override
  protected Process launch(
      CommandLine line, @Nullable Map<String, String> environment, Path directory)
      throws IOException {
    try {
      Command command = recipe.command(line, environment).stdin(Source.pipe());
      process =
          new ChildProcess(
              CommandInternals.with(command, Setting.LEFTOVERS, LeftoverRule.SPARE_AND_ACCEPT)
                  .spawn(),
              streams.getClass() == PumpStreamHandler.class);
      return process;
    } catch (StartException | IllegalArgumentException | IllegalStateException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Without this, a commons-exec that launches by {@code File} would bypass the engine. */
  @Override
  protected Process launch(
      CommandLine line, @Nullable Map<String, String> environment, File directory)
      throws IOException {
    return launch(line, environment, directory.toPath());
  }

  /** Gives a bad exit value a cause that names the program and quotes the end of its stderr. */
  private ExecuteException explained(ExecuteException failure) {
    Throwable cause = process == null ? null : process.exitFailure(failure.getExitValue());
    if (cause != null && failure.getCause() == null) {
      failure.initCause(cause);
    }
    return failure;
  }

  private void release() {
    ChildProcess launched = process;
    process = null;
    if (launched != null) {
      launched.release();
    }
  }

  /** The caller's stream handler, with the failures that commons-exec would let pass. */
  private final class CheckedStreams implements ExecuteStreamHandler {
    @Override
    public void setProcessInputStream(OutputStream stdin) throws IOException {
      streams.setProcessInputStream(stdin);
    }

    @Override
    public void setProcessOutputStream(InputStream stdout) throws IOException {
      streams.setProcessOutputStream(stdout);
    }

    @Override
    public void setProcessErrorStream(InputStream stderr) throws IOException {
      streams.setProcessErrorStream(stderr);
    }

    @Override
    public void start() throws IOException {
      try {
        streams.start();
      } catch (IOException | RuntimeException e) {
        // Or destroyProcess() would wait for a start for ever.
        ExecuteWatchdog watchdog = getWatchdog();
        if (watchdog != null) {
          watchdog.failedToStart(e);
        }
        throw e;
      }
    }

    @Override
    public void stop() throws IOException {
      streams.stop();
      Objects.requireNonNull(process).requireIntact();
    }
  }
}
