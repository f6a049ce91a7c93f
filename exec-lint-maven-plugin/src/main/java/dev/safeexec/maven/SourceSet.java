package dev.safeexec.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.DirectoryScanner;
import org.codehaus.plexus.util.FileUtils;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The main or the test sources of one module: one run of the compiler. */
final class SourceSet {
  private final MavenProject module;
  private final boolean tests;
  private final CompilerSettings settings;
  private final List<String> sources;

  /** Takes a module as the forked build left it. */
  SourceSet(MavenProject module, boolean tests, Properties commandLine) {
    this.module = module;
    this.tests = tests;
    this.settings = new CompilerSettings(module, tests, commandLine);
    this.sources = findSources();
  }

  String name() {
    return module.getArtifactId() + (tests ? " (tests)" : "");
  }

  int size() {
    return sources.size();
  }

  /** Holds the classes, the compiler's arguments and its log. */
  Path directory() {
    return Path.of(module.getBuild().getDirectory(), "exec-lint", tests ? "test" : "main");
  }

  Path classes() {
    return directory().resolve("classes");
  }

  /** The class path entries by which other source sets refer to this one. */
  List<String> builtAs() {
    Stream<String> jars =
        (tests ? module.getAttachedArtifacts().stream() : Stream.of(module.getArtifact()))
            .filter(artifact -> !tests || "tests".equals(artifact.getClassifier()))
            .filter(artifact -> artifact.getFile() != null)
            .map(artifact -> artifact.getFile().getPath());
    return Stream.concat(Stream.of(outputOfBuild()), jars).toList();
  }

  /** Empties the output, so that no class or summary of an earlier run is read. */
  void clean() throws IOException {
    FileUtils.deleteDirectory(directory().toFile());
    Files.createDirectories(classes());
    Files.createDirectories(generatedSources());
  }

  /**
   * The arguments for javac.
   *
   * @param checked for class path entries of the reactor, the classes that have summaries
   * @param flags more flags for Error Prone
   */
  List<String> arguments(Map<String, Path> checked, ProcessorPaths processors, List<String> flags)
      throws MojoExecutionException, DependencyResolutionRequiredException {
    List<String> classPath = new ArrayList<>();
    for (String entry :
        tests ? module.getTestClasspathElements() : module.getCompileClasspathElements()) {
      if (checked.containsKey(entry)) {
        classPath.add(checked.get(entry).toString());
      }
      // The build's own output stays, for resources and for classes in other languages.
      classPath.add(entry);
    }
    List<Xpp3Dom> declared = settings.children("annotationProcessorPaths");
    List<String> processorPath =
        declared.isEmpty() ? classPath : processors.resolve(module, declared);

    List<String> plugin = new ArrayList<>(List.of("-Xplugin:ErrorProne", "-XepDisableAllChecks"));
    plugin.addAll(List.of("-Xep:ShellInjection", "-Xep:SplitCommandString"));
    plugin.add("-Xep:ArgumentInjection");
    plugin.addAll(settings.checkFlags());
    plugin.addAll(flags);

    List<String> arguments = new ArrayList<>(settings.options());
    arguments.addAll(List.of("-d", classes().toString(), "-s", generatedSources().toString()));
    arguments.addAll(List.of("-classpath", String.join(File.pathSeparator, classPath)));
    arguments.addAll(List.of("-processorpath", String.join(File.pathSeparator, processorPath)));
    // Otherwise javac also looks for sources on the class path.
    arguments.addAll(List.of("-sourcepath", classes().toString()));
    arguments.addAll(List.of("-Xlint:-options", "-XDcompilePolicy=simple"));
    arguments.addAll(List.of("--should-stop=ifError=FLOW", "-XDaddTypeAnnotationsToSymbol=true"));
    arguments.add(String.join(" ", plugin));
    arguments.addAll(sources);
    return arguments;
  }

  private String outputOfBuild() {
    return tests
        ? module.getBuild().getTestOutputDirectory()
        : module.getBuild().getOutputDirectory();
  }

  /** Where annotation processors write: as in the build, so that a baseline fits both. */
  private Path generatedSources() {
    String usual =
        tests ? "generated-test-sources/test-annotations" : "generated-sources/annotations";
    return settings
        .value(tests ? "generatedTestSourcesDirectory" : "generatedSourcesDirectory")
        .map(this::inModule)
        .orElse(Path.of(module.getBuild().getDirectory(), usual));
  }

  private Path inModule(String path) {
    return module.getBasedir().toPath().resolve(path).normalize();
  }

  private List<String> findSources() {
    List<String> roots = settings.values("compileSourceRoots");
    if (roots.isEmpty()) {
      roots = tests ? module.getTestCompileSourceRoots() : module.getCompileSourceRoots();
    }
    return roots.stream()
        .map(this::inModule)
        .filter(Files::isDirectory)
        .flatMap(this::scan)
        // The processors write theirs again, and refuse to if they are among the inputs.
        .filter(source -> !source.startsWith(generatedSources()))
        // A named module is compiled on the class path, where the summaries are.
        .filter(source -> !source.endsWith("module-info.java"))
        .map(Path::toString)
        .filter(source -> source.endsWith(".java"))
        .distinct()
        .sorted()
        .toList();
  }

  private Stream<Path> scan(Path root) {
    List<String> includes = settings.values(tests ? "testIncludes" : "includes");
    DirectoryScanner scanner = new DirectoryScanner();
    scanner.setBasedir(root.toFile());
    scanner.setIncludes(includes.isEmpty() ? null : includes.toArray(String[]::new));
    scanner.setExcludes(
        settings.values(tests ? "testExcludes" : "excludes").toArray(String[]::new));
    scanner.scan();
    return Arrays.stream(scanner.getIncludedFiles()).map(root::resolve);
  }
}
