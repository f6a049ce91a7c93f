package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Source;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Maven project outside the checkout, made only by pasting the README's blocks. */
@Tag("published")
class NewProjectTest {
  private final Page readme = Page.readme();

  @TempDir Path project;
  @TempDir Path repository;

  @BeforeEach
  void paste() throws IOException {
    Published.install(repository);
    save("pom.xml", readme.block("xml", "<project"));
    save("src/main/java/example/Hello.java", readme.block("java", "class Hello {"));
    save("src/test/java/example/HelloTest.java", readme.block("java", "class HelloTest {"));
  }

  @AfterEach
  void unlink() throws IOException {
    Published.unlink(repository);
  }

  @Test
  void runsAProgramAForkASandboxAndAFake() {
    Result run = buildAndRun();
    assertThat(run.exitCode()).as(run.stdout().text()).isZero();
    assertThat(withoutColours(run.stdout().text())).contains(readme.block("text", "4 letters"));
    assertThat(project.resolve("target/surefire-reports/example.HelloTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void shellStringDoesNotCompile() throws IOException {
    String call =
        readme
            .block("java", "ShellInjection")
            .lines()
            .filter(l -> l.contains("// error"))
            .findAny()
            .orElseThrow();
    save(
        "src/main/java/example/Unsafe.java",
        "package example; class Unsafe { void list() {\n" + call + "\n} }");
    Result build = buildAndRun();
    assertThat(build.exitCode()).isNotZero();
    assertThat(build.stdout().text()).containsPattern("Unsafe.java:.*\\[ShellInjection");
    assertThat(project.resolve("target/classes/example/Unsafe.class")).doesNotExist();
  }

  private void save(String name, String text) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private Result buildAndRun() {
    Path maven = Path.of(System.getProperty("maven.home"), "bin");
    return Command.of("sh", "-e")
        .stdin(Source.text(readme.block("sh", "jvm.config")))
        .directory(project)
        .withoutEnv("MAVEN_BASEDIR", "MAVEN_PROJECTBASEDIR")
        .env("PATH", maven + File.pathSeparator + System.getenv("PATH"))
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repository)
        .mergeStderr()
        .anyExitCode()
        .timeout(Duration.ofMinutes(5))
        .run();
  }

  private static String withoutColours(String text) {
    return text.replaceAll("\033\\[[0-9;]*m", "");
  }
}
