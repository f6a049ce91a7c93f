package dev.safeexec.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;

/** What the goals share: their parameters, and running the checks over the reactor. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class LintMojo extends AbstractMojo {
  /** The file of findings that are accepted for now. A relative path starts at the root project. */
  @Parameter(property = "execLint.baseline", defaultValue = "exec-lint-baseline.txt")
  private String baseline;

  /** Where the SARIF report is written. A relative path starts at the root project. */
  @Parameter(property = "execLint.sarif", defaultValue = "target/exec-lint.sarif")
  private String sarif;

  /** Whether test sources are checked too. */
  @Parameter(property = "execLint.tests", defaultValue = "true")
  private boolean tests;

  /** More flags for Error Prone, such as {@code -Xep:ArgumentInjection:ERROR}. */
  @Parameter(property = "execLint.flags")
  private String flags = "";

  /** Options for the JVM that compiles, such as {@code -Xmx4g}. */
  @Parameter(property = "execLint.jvmOptions")
  private String jvmOptions = "";

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${plugin}", readonly = true)
  private PluginDescriptor plugin;

  private final RepositorySystem repositories;

  LintMojo(RepositorySystem repositories) {
    this.repositories = repositories;
  }

  /** The settings of the checks that concern the baseline. */
  abstract List<String> baselineSettings(Path baseline);

  /** Tells the user the outcome, and fails if it is bad. */
  abstract void conclude(Summary summary, Path baseline) throws MojoFailureException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    Path root = root();
    Path report = root.resolve(sarif);
    List<SourceSet> sets = sourceSets();
    if (sets.isEmpty()) {
      throw new MojoFailureException("There are no Java sources to check in " + root + ".");
    }
    List<String> settings = new ArrayList<>(baselineSettings(root.resolve(baseline)));
    settings.addAll(List.of("Root=" + root, "Sarif=" + report, "SarifOnly=true"));
    try {
      Files.deleteIfExists(report);
      compile(sets, settings);
      List<SourceSet> broken =
          sets.stream().filter(set -> !CompilerProcess.succeeded(set)).toList();
      CompilerLogs.unmatchedMethods(sets).forEach(getLog()::warn);
      int files = sets.stream().filter(CompilerProcess::succeeded).mapToInt(SourceSet::size).sum();
      Summary summary = new Summary(Report.read(report), files);
      if (!broken.isEmpty()) {
        summary.printFindings(getLog());
        throw new MojoFailureException(CompilerLogs.failure(broken));
      }
      getLog().info("The full report is in " + report);
      conclude(summary, root.resolve(baseline));
    } catch (IOException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException("Cannot run the checks: " + e, e);
    }
  }

  /** The directory of the outermost parent that has this project beneath it. */
  private Path root() {
    MavenProject project = session.getTopLevelProject();
    Path root = project.getBasedir().toPath();
    for (MavenProject parent = project.getParent();
        parent != null && parent.getBasedir() != null;
        parent = parent.getParent()) {
      Path directory = parent.getBasedir().toPath().normalize();
      root = root.startsWith(directory) ? directory : root;
    }
    return root;
  }

  private List<SourceSet> sourceSets() {
    List<SourceSet> sets = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      MavenProject built = Objects.requireNonNullElse(project.getExecutionProject(), project);
      if (!built.getPackaging().equals("pom")) {
        sets.add(new SourceSet(built, false, session.getUserProperties()));
        if (tests) {
          sets.add(new SourceSet(built, true, session.getUserProperties()));
        }
      }
    }
    sets.removeIf(set -> set.size() == 0);
    return sets;
  }

  private void compile(List<SourceSet> sets, List<String> settings)
      throws IOException, MojoExecutionException, DependencyResolutionRequiredException {
    ProcessorPaths processors = new ProcessorPaths(repositories, session.getRepositorySession());
    CompilerProcess compiler = new CompilerProcess();
    Map<String, Path> checked = new HashMap<>();
    for (SourceSet set : sets) {
      set.clean();
      List<String> arguments = new ArrayList<>(set.arguments(checked, processors, words(flags)));
      settings.forEach(setting -> arguments.add("-XDExecLint:" + setting));
      compiler.add(set, arguments);
      set.builtAs().forEach(entry -> checked.put(entry, set.classes()));
    }
    getLog()
        .info("Checking " + sets.stream().map(SourceSet::name).collect(Collectors.joining(", ")));
    List<String> jars =
        plugin.getArtifacts().stream().map(jar -> jar.getFile()).map(File::getPath).toList();
    compiler.run(sets.get(0).directory(), jars, words(jvmOptions));
  }

  private static List<String> words(String text) {
    return Pattern.compile("\\s+").splitAsStream(text).filter(word -> !word.isEmpty()).toList();
  }
}
