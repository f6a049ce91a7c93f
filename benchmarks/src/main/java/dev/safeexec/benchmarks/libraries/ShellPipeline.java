package dev.safeexec.benchmarks.libraries;

import java.util.List;
import java.util.stream.Collectors;

/** A pipeline handed to {@code sh -c} through {@link ProcessBuilder}. */
final class ShellPipeline implements Library {
  private final PlainJdk jdk = new PlainJdk();

  @Override
  public Outcome run(Job job, Tally tally) throws Exception {
    String script =
        job.stages().stream()
            .map(argv -> "'" + String.join("' '", argv) + "'")
            .collect(Collectors.joining(" | "));
    return jdk.run(Job.of("sh", "-c", script).to(job.output()), tally);
  }

  @Override
  public void start(List<String> argv) {
    throw new UnsupportedOperationException("live children");
  }
}
