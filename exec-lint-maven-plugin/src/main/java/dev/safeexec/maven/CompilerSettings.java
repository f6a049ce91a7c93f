package dev.safeexec.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a module tells {@code maven-compiler-plugin} about its main or its test sources. */
final class CompilerSettings {
  /** The oldest language level that Error Prone reads. */
  private static final int OLDEST_LEVEL = 8;

  /** Options of javac without which sources may not compile, and whose value is the next word. */
  private static final Pattern NEEDED_WITH_VALUE = Pattern.compile("--add-(exports|modules)");

  private static final Pattern NEEDED =
      Pattern.compile(
          "(?s)--add-(exports|modules)=.*|--enable-preview|-parameters|-A.*|-proc:none|-XDignore\\.symbol\\.file.*");

  /** Error Prone flags that change what these checks report. */
  private static final Pattern CHECK_FLAG =
      Pattern.compile(
          "-Xep(Opt)?:(ShellInjection|SplitCommandString|ArgumentInjection):.*|-XepExcludedPaths:.*");

  private final Xpp3Dom configuration;
  private final Properties properties = new Properties();
  private final boolean tests;

  CompilerSettings(MavenProject module, boolean tests, Properties commandLine) {
    this.tests = tests;
    properties.putAll(module.getProperties());
    properties.putAll(commandLine);
    Plugin plugin = module.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
    Object found = null;
    if (plugin != null) {
      PluginExecution execution =
          plugin.getExecutionsAsMap().get(tests ? "default-testCompile" : "default-compile");
      found = execution == null ? plugin.getConfiguration() : execution.getConfiguration();
    }
    configuration = found instanceof Xpp3Dom dom ? dom : new Xpp3Dom("configuration");
  }

  /** The options for javac, apart from paths. */
  List<String> options() {
    List<String> options = new ArrayList<>();
    level("release", "testRelease")
        .map(release -> List.of("--release", release))
        .or(() -> level("source", "testSource").map(source -> List.of("-source", source)))
        .ifPresent(options::addAll);
    String encoding =
        value("encoding").orElse(properties.getProperty("project.build.sourceEncoding", "UTF-8"));
    options.addAll(List.of("-encoding", encoding));
    value("proc").filter("none"::equals).ifPresent(_ -> options.add("-proc:none"));
    value("parameters").filter("true"::equals).ifPresent(_ -> options.add("-parameters"));
    value("enablePreview").filter("true"::equals).ifPresent(_ -> options.add("--enable-preview"));
    List<String> processors = values("annotationProcessors");
    if (!processors.isEmpty()) {
      options.addAll(List.of("-processor", String.join(",", processors)));
    }
    List<String> arguments = arguments();
    for (int i = 0; i < arguments.size(); i++) {
      if (NEEDED_WITH_VALUE.matcher(arguments.get(i)).matches() && i + 1 < arguments.size()) {
        options.add(arguments.get(i) + "=" + arguments.get(i + 1));
      } else if (NEEDED.matcher(arguments.get(i)).matches()) {
        options.add(arguments.get(i));
      }
    }
    return options;
  }

  /** The flags for the checks, if the module's own build runs them, so that both runs agree. */
  List<String> checkFlags() {
    return arguments().stream()
        .flatMap(Pattern.compile("\\s+")::splitAsStream)
        .filter(CHECK_FLAG.asMatchPredicate())
        .toList();
  }

  /** A parameter of the compiler plugin, or the property that stands for it. */
  Optional<String> value(String name) {
    return Optional.ofNullable(configuration.getChild(name))
        .map(Xpp3Dom::getValue)
        .or(() -> Optional.ofNullable(properties.getProperty("maven.compiler." + name)))
        .map(String::strip)
        .filter(value -> !value.isEmpty() && !value.startsWith("${"));
  }

  List<String> values(String name) {
    return children(name).stream().map(Xpp3Dom::getValue).filter(Objects::nonNull).toList();
  }

  List<Xpp3Dom> children(String name) {
    Xpp3Dom list = configuration.getChild(name);
    return list == null ? List.of() : Arrays.asList(list.getChildren());
  }

  private List<String> arguments() {
    return Stream.concat(values("compilerArgs").stream(), value("compilerArgument").stream())
        .toList();
  }

  private Optional<String> level(String name, String testName) {
    return (tests ? value(testName) : Optional.<String>empty())
        .or(() -> value(name))
        .map(level -> level.matches("(1\\.)?[1-8]") ? String.valueOf(OLDEST_LEVEL) : level);
  }
}
