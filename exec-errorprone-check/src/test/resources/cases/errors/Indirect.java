import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.testcontainers.containers.GenericContainer;

/** Shells that are named elsewhere, and scripts that are no argument. */
class Indirect {
  interface Settings {
    String loginShell();

    String tool();
  }

  void unnamedShell(Settings settings, GenericContainer<?> container, String v) {
    new ProcessBuilder(settings.loginShell(), "-c", v); // SHELL
    new ProcessBuilder(settings.loginShell(), "-e", "-c", v); // SHELL
    new ProcessBuilder(settings.loginShell(), "run.sh", v);
    new ProcessBuilder(settings.tool(), "-c", "sort " + v + " | uniq"); // SHELL
    new ProcessBuilder(settings.tool(), "-c", v);
    new ProcessBuilder(settings.tool(), "-c", "user.name=" + v);
    new ProcessBuilder(settings.tool(), "-c", "select * from " + v);
    new ProcessBuilder("in-house-tool", "-c", "sort " + v);
    container.withCommand("-c", "sleep " + v); // SHELL
    container.withCommand("-c", "fsync=" + v);
  }

  void run(Path directory, String v, InputStream download) throws IOException {
    Path steps = Files.createTempFile(directory, "steps", null);
    Path input = directory.resolve("input.txt");
    Files.write(steps, List.of("set -e", "lp " + v)); // SHELL the file is run
    Files.writeString(input, "name: " + v);
    new ProcessBuilder("sh", steps.toString(), input.toString()).start();
    File program = new File(directory.toFile(), "program");
    try (Writer writer = new BufferedWriter(new FileWriter(program))) {
      writer.write("cd /tmp\n");
      writer.write("lp " + v); // SHELL
    }
    new ProcessBuilder(program.getAbsolutePath()).start();
    Path installer = directory.resolve("install.sh");
    Files.write(installer, download.readAllBytes());
    new ProcessBuilder("sh", installer.toString()).start();
  }

  void runElsewhere(File first, File directory, String v) throws IOException {
    try (PrintWriter writer = new PrintWriter(first)) {
      writer.println("#!/bin/sh");
      writer.println("exec lp " + v); // SHELL script file
    }
    Files.writeString(new File(directory, "start.bat").toPath(), "print " + v); // SHELL
    Files.writeString(new File(directory, "start.txt").toPath(), "print " + v);
  }

  void variables(ProcessBuilder builder, String v) throws IOException {
    builder.environment().put("GIT_SSH_COMMAND", "ssh -l " + v); // SHELL GIT_SSH_COMMAND
    builder.environment().put("GIT_SSH_COMMAND", "ssh -l \"$LOGIN\"");
    builder.environment().put("LOGIN", v);
    Runtime.getRuntime().exec(new String[] {"git", "log"}, new String[] {"GIT_PAGER=" + v}); // SHELL GIT_PAGER
  }

  static class Database extends GenericContainer<Database> {
    @Override
    public Database withCommand(String line) {
      return super.withCommand(line);
    }

    public Database withServer(String line) {
      return super.withCommand(line); // SPLIT
    }
  }

  void givenStream(PrintStream script, PrintStream report, String v) {
    script.println("#!/bin/bash");
    script.println("lp " + v); // SHELL
    report.println("lp " + v);
  }

  private static void runs(String command) {
    new ProcessBuilder("sh", "-c", command); // SHELL
  }

  void configured() {
    runs(System.getenv("HOOK")); // SHELL
    runs("sync");
  }

  private static void both(String line) {
    new ProcessBuilder(line.split(" ")); // SPLIT
  }

  void privateSplitter(String v) {
    both("lp " + v); // SPLIT
    both("lpstat -t");
  }

  void aShellThatIsOnlyNamed(String v) throws IOException {
    new ProcessBuilder("setup", "--shell", "bash").start().getOutputStream().write(v.getBytes());
  }

  void anInterpreterKnownByItsVariable(String nodeExecutable, String v) {
    new ProcessBuilder(nodeExecutable, "--eval", "require('" + v + "')"); // SHELL node
    new ProcessBuilder(nodeExecutable, "tool.js", "--eval", v);
  }

  void aShellAndItsFlagInOneSetting(String shell, String v) {
    List<String> argv = new ArrayList<>(List.of(shell.split(" "))); // SPLIT
    argv.add(v); // SHELL
    new ProcessBuilder(argv);
  }

  void aFileNamedByAString(String v) throws IOException {
    org.codehaus.plexus.util.FileUtils.fileWrite("job.sh", "UTF-8", "lp " + v); // SHELL
  }
}
