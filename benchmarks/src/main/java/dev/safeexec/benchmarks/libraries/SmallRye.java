package dev.safeexec.benchmarks.libraries;

import io.smallrye.common.process.AbnormalExitException;
import io.smallrye.common.process.ProcessBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** SmallRye Common's process API. */
final class SmallRye implements Library {
  private static final int LONGEST_LINE = 1 << 20;

  @Override
  public Outcome run(Job job, Tally tally) throws IOException {
    var captured = new ByteArrayOutputStream();
    ProcessBuilder<Void> builder = builder(job.argv());
    if (!job.environment().isEmpty()) {
      builder.modifyEnvironment(variables -> variables.putAll(job.environment()));
    }
    Duration timeout = job.timeout();
    if (timeout != null) {
      builder.softExitTimeout(timeout).hardExitTimeout(timeout);
    }
    try (InputStream stdin = job.openInput();
        OutputStream stdout = job.wantsLines() ? tally : job.openOutput(tally, captured)) {
      if (stdin != null) {
        builder.input().transferFrom(stdin);
      }
      if (job.wantsLines()) {
        builder.output().consumeLinesWith(LONGEST_LINE, tally::line).run();
      } else {
        builder.output().transferTo(stdout).run();
      }
      return Outcome.exited(0, captured.toByteArray());
    } catch (AbnormalExitException e) {
      return e.softTimeoutElapsed() ? Outcome.timedOut() : Outcome.failed(e.exitCode(), e);
    }
  }

  @Override
  public void start(List<String> argv) {
    var _ = builder(argv).output().transferTo(OutputStream.nullOutputStream()).runAsync();
  }

  private static ProcessBuilder<Void> builder(List<String> argv) {
    return ProcessBuilder.newBuilder(argv.get(0), argv.subList(1, argv.size()));
  }
}
