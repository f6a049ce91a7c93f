package dev.safeexec.benchmarks.libraries;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.zeroturnaround.exec.ProcessExecutor;
import org.zeroturnaround.exec.stream.LogOutputStream;

/** ZeroTurnaround's zt-exec. */
final class ZtExec implements Library {
  @Override
  public Outcome run(Job job, Tally tally) throws IOException, InterruptedException {
    var captured = new ByteArrayOutputStream();
    var executor = new ProcessExecutor(job.argv()).environment(job.environment());
    Duration timeout = job.timeout();
    if (timeout != null) {
      executor.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
    try (InputStream stdin = job.openInput();
        OutputStream stdout = job.wantsLines() ? lines(tally) : job.openOutput(tally, captured)) {
      if (stdin != null) {
        executor.redirectInput(stdin);
      }
      return Outcome.exited(
          executor.redirectOutput(stdout).execute().getExitValue(), captured.toByteArray());
    } catch (TimeoutException e) {
      return Outcome.timedOut();
    }
  }

  @Override
  public void start(List<String> argv) throws IOException {
    new ProcessExecutor(argv).readOutput(true).start();
  }

  private static OutputStream lines(Tally tally) {
    return new LogOutputStream() {
      @Override
      protected void processLine(String line) {
        tally.line(line);
      }
    }.setOutputCharset("UTF-8");
  }
}
