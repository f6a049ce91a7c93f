package dev.safeexec.maven;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;

/** Checks every module, prints the findings, and fails on errors that are not in the baseline. */
@Mojo(name = "check", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE, lifecycle = "exec-lint")
public final class CheckMojo extends LintMojo {
  /** Whether an error that is not in the baseline fails the build. */
  @Parameter(property = "execLint.fail", defaultValue = "true")
  private boolean fail;

  /** Creates the goal; Maven does so. */
  @Inject
  public CheckMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  List<String> baselineSettings(Path baseline) {
    return Files.exists(baseline) ? List.of("Baseline=" + baseline) : List.of();
  }

  @Override
  void conclude(Summary summary, Path baseline) throws MojoFailureException {
    summary.printFindings(getLog());
    summary.printTotals(getLog());
    if (fail && summary.newErrors() > 0) {
      throw new MojoFailureException(
          Summary.count(summary.newErrors(), "error")
              + " above. Fix each, put @SuppressWarnings with the check's name on a value that you"
              + " trust, or accept all for now with this plugin's goal \"baseline\".");
    }
  }
}
