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
    Files.writeString(project.resolve("pom.xml"), readme.block("xml", "<project"));
    Files.createDirectories(project.resolve("src/main/java/example"));
    save("Hello");
  }

  @AfterEach
  void unlink() throws IOException {
    Published.unlink(repository);
  }

  @Test
  void runsAProgramAndAFork() {
    Result run = buildAndRun();
    assertThat(run.exitCode()).as(run.stdout().text()).isZero();
    assertThat(withoutColours(run.stdout().text())).contains(readme.block("text", "$HOME"));
  }

  @Test
  void shellStringDoesNotCompile() throws IOException {
    save("Unsafe");
    Result build = buildAndRun();
    assertThat(build.exitCode()).isNotZero();
    assertThat(build.stdout().text()).containsPattern("Unsafe.java:.*\\[ShellInjection");
    assertThat(project.resolve("target/classes/example/Unsafe.class")).doesNotExist();
  }

  private void save(String name) throws IOException {
    Files.writeString(
        project.resolve("src/main/java/example/" + name + ".java"),
        readme.block("java", "class " + name));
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
