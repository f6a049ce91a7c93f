package dev.safeexec.benchmarks.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecuteResultHandler;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.LogOutputStream;
import org.apache.commons.exec.PumpStreamHandler;
import org.apache.commons.exec.environment.EnvironmentUtils;

/** Apache Commons Exec. */
final class CommonsExec implements Library {
  @Override
  public Outcome run(Job job, Tally tally) throws IOException {
    var captured = new ByteArrayOutputStream();
    DefaultExecutor executor = DefaultExecutor.builder().get();
    Duration timeout = job.timeout();
    if (timeout != null) {
      executor.setWatchdog(ExecuteWatchdog.builder().setTimeout(timeout).get());
    }
    Map<String, String> environment = null;
    if (!job.environment().isEmpty()) {
      environment = EnvironmentUtils.getProcEnvironment();
      environment.putAll(job.environment());
    }
    try (InputStream stdin = job.openInput();
        OutputStream stdout = job.wantsLines() ? lines(tally) : job.openOutput(tally, captured)) {
      executor.setStreamHandler(new PumpStreamHandler(stdout, new ByteArrayOutputStream(), stdin));
      return Outcome.exited(
          executor.execute(commandLine(job.argv()), environment), captured.toByteArray());
    } catch (ExecuteException e) {
      return timeout != null && executor.getWatchdog().killedProcess()
          ? Outcome.timedOut()
          : Outcome.failed(e.getExitValue(), e);
    }
  }

  @Override
  public void start(List<String> argv) throws IOException {
    DefaultExecutor.builder().get().execute(commandLine(argv), new DefaultExecuteResultHandler());
  }

  private static CommandLine commandLine(List<String> argv) {
    return new CommandLine(argv.get(0))
        .addArguments(argv.subList(1, argv.size()).toArray(String[]::new));
  }

  private static OutputStream lines(Tally tally) {
    return new LogOutputStream(0, UTF_8) {
      @Override
      protected void processLine(String line, int level) {
        tally.line(line);
      }
    };
  }
}
