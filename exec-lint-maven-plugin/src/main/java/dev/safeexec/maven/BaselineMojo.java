package dev.safeexec.maven;

import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/** Writes every present finding to the baseline, so that only new ones fail a build. */
@Mojo(name = "baseline", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE, lifecycle = "exec-lint")
public final class BaselineMojo extends LintMojo {

  /** Creates the goal; Maven does so. */
  @Inject
  public BaselineMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  List<String> baselineSettings(Path baseline) {
    return List.of("Baseline=" + baseline, "UpdateBaseline=true");
  }

  @Override
  void conclude(Summary summary, Path baseline) {
    summary.printTotals(getLog());
    getLog().info("Wrote " + baseline + ". Commit it with the sources.");
  }
}
