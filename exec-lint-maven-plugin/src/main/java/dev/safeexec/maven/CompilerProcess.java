package dev.safeexec.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;

/** Queues compilations, and runs them in a JVM that lets Error Prone into the compiler. */
final class CompilerProcess {
  private static final List<String> JAVAC_PACKAGES =
      List.of(
          "api", "code", "comp", "file", "main", "model", "parser", "processing", "tree", "util");

  private final List<String> directories = new ArrayList<>();

  void add(SourceSet sources, List<String> arguments) throws IOException {
    write(sources.directory().resolve(CompilerMain.ARGUMENTS), arguments);
    directories.add(sources.directory().toString());
  }

  /** Runs all that were added, with this plugin's jars as the class path. */
  void run(Path directory, List<String> jars, List<String> jvmOptions)
      throws IOException, MojoExecutionException {
    Path list = write(directory.resolve("compilations"), directories);
    Path log = directory.resolve("jvm.log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    for (String name : JAVAC_PACKAGES) {
      command.add("--add-opens=jdk.compiler/com.sun.tools.javac." + name + "=ALL-UNNAMED");
    }
    // The log is searched for javac's English words.
    command.add("-Duser.language=en");
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, jars)));
    command.addAll(List.of(CompilerMain.class.getName(), list.toString()));
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Thread stopper = new Thread(process::destroyForcibly, "exec-lint-stopper");
    Runtime.getRuntime().addShutdownHook(stopper);
    try {
      process.getOutputStream().close();
      if (process.waitFor() != 0) {
        throw new MojoExecutionException(
            "The compiler's JVM exited with code %d:%n%s"
                .formatted(process.exitValue(), new String(Files.readAllBytes(log), UTF_8)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted while the checks ran", e);
    } finally {
      process.destroyForcibly();
      Runtime.getRuntime().removeShutdownHook(stopper);
    }
  }

  static boolean succeeded(SourceSet sources) {
    return Files.exists(sources.directory().resolve(CompilerMain.SUCCEEDED));
  }

  private static Path write(Path file, List<String> words) throws IOException {
    return Files.writeString(file, String.join(CompilerMain.SEPARATOR, words));
  }
}
