package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes a baseline and writes SARIF with real build tools, in a directory with a space in its name.
 * Maven has its own tests, in {@code src/it}.
 */
@Timeout(600)
class BuildToolsTest {
  private static final String OLD =
      "void old(String v) { new ProcessBuilder(\"sh\", \"-c\", \"ls \" + v); }\n";
  private static final String ADDED = OLD.replace("old", "added");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  private static final String GRADLE_BUILD =
      """
      subprojects {
        apply plugin: 'java-library'
        dependencies { annotationProcessor files(System.getenv('CHECKS').split(File.pathSeparator)) }
        tasks.withType(JavaCompile).configureEach {
          def baseline = new File(rootDir, 'baseline.txt')
          inputs.files(baseline)
          options.compilerArgs += ['-XDcompilePolicy=simple', '--should-stop=ifError=FLOW',
              '-XDaddTypeAnnotationsToSymbol=true', '-Xplugin:ErrorProne -XepDisableAllChecks -Xep:ShellInjection',
              "-XDExecLint:Baseline=$baseline", "-XDExecLint:UpdateBaseline=${project.hasProperty('update')}",
              "-XDExecLint:Sarif=$rootDir/lint.sarif", "-XDExecLint:Root=$rootDir"]*.toString()
          options.fork = true
          options.forkOptions.jvmArgs = 'api code comp file main model parser processing tree util'
              .split(' ').collect { "--add-opens=jdk.compiler/com.sun.tools.javac.$it=ALL-UNNAMED".toString() }
        }
      }
      """;

  @TempDir Path directory;
  private SampleProject project;

  @BeforeEach
  void start() {
    project = new SampleProject(directory.resolve("my project"));
  }

  @Test
  void javacPassesOldFindingsAndFailsNewOnes() throws Exception {
    String baseline = "-XDExecLint:Baseline=" + project.root().resolve("baseline.txt");
    project.write("A.java", OLD);
    javac(0, "", baseline, "-XDExecLint:UpdateBaseline");
    project.write("A.java", ADDED + OLD);

    assertThat(javac(1, "", baseline)).contains("A.java:2: error: [ShellInjection]", "1 error");

    assertThat(states()).containsExactly("new", "unchanged");
  }

  @Test
  void aProjectWithoutSafeExecGetsAnnotationsOfItsOwnFromTheFix() throws Exception {
    Path source = project.write("A.java", "");
    Files.writeString(source, FixesTest.WRAPPERS.replace("Shell", "A"));

    javac(0, "-XepPatchChecks:ShellInjection,SplitCommandString -XepPatchLocation:IN_PLACE");

    assertThat(source)
        .content()
        .contains("run(@ShellScript String script)", "  }\n\n  @interface CommandString {}\n")
        .containsOnlyOnce("@interface ShellScript");
    assertThat(Compilation.of(directory, Compilation.ERRORS, source))
        .isEqualTo(new Compilation(true, List.of()));
  }

  @Test
  @EnabledIfSystemProperty(named = "gradle", matches = ".+", disabledReason = "needs -Dgradle=PATH")
  void gradlePassesOldFindingsAndFailsNewOnesInAParallelIncrementalBuild() throws Exception {
    for (String file : List.of("a/A", "a/Other", "b/B")) {
      project.write(file.replace("/", "/src/main/java/") + ".java", OLD);
    }
    Files.writeString(project.root().resolve("settings.gradle"), "include 'a', 'b'");
    Files.writeString(project.root().resolve("build.gradle"), GRADLE_BUILD);
    gradle(0, "-Pupdate");
    project.write("a/src/main/java/A.java", "\n\n" + OLD);
    gradle(0);
    project.write("a/src/main/java/A.java", ADDED + OLD);

    assertThat(gradle(1, "--info"))
        .contains("A.java:2: error: [ShellInjection]", "1 error", "Incremental compilation of 1");

    assertThat(states()).containsExactly("new", "unchanged", "unchanged", "unchanged");
  }

  private List<String> states() throws IOException {
    return SarifTest.results(project.root().resolve("lint.sarif"))
        .findValuesAsString("baselineState");
  }

  private String javac(int exitCode, String flags, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "javac").toString());
    Files.readAllLines(Path.of("../.mvn/jvm.config")).forEach(line -> command.add("-J" + line));
    command.addAll(List.of("-XDcompilePolicy=simple", "--should-stop=ifError=FLOW", "-proc:none"));
    command.addAll(List.of("-XDaddTypeAnnotationsToSymbol=true", "-processorpath", CLASS_PATH));
    command.add("-Xplugin:ErrorProne -XepDisableAllChecks " + Compilation.ERRORS + " " + flags);
    command.addAll(List.of("-classpath", "none"));
    command.addAll(List.of("-XDExecLint:Sarif=lint.sarif", "-XDExecLint:Root=.", "A.java"));
    command.addAll(List.of(options));
    return run(command, exitCode);
  }

  private String gradle(int exitCode, String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of(System.getProperty("gradle"), "compileJava"));
    command.addAll(List.of("--no-daemon", "--offline", "--parallel"));
    command.add("--gradle-user-home=" + directory.resolve("gradle"));
    command.addAll(List.of(options));
    return run(command, exitCode);
  }

  private String run(List<String> command, int exitCode) throws Exception {
    Path log = directory.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(project.root().toFile());
    builder.environment().put("CHECKS", CLASS_PATH);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int actual = process.waitFor();
      assertThat(actual).as(Files.readString(log)).isEqualTo(exitCode);
      return Files.readString(log);
    } finally {
      process.destroyForcibly();
    }
  }
}
