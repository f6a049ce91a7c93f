package tools;

import java.io.IOException;
import java.util.*;

/** Wrappers that other modules can call: each is reported once. */
public final class Terminal {
  public static Process bash(String script) throws IOException {
    return new ProcessBuilder("bash", "-c", "set -e; " + script).start(); // SHELL `script`
  }

  public static Process asRoot(String command) throws IOException {
    return bash("sudo " + command); // SHELL Terminal.bash passes it to bash (Terminal.java:9)
  }

  public static Process line(String line) throws IOException {
    return start(line.split(" +")); // SPLIT
  }

  public static Process start(String... argv) throws IOException {
    return new ProcessBuilder(argv).start();
  }

  public static Process git(String... words) throws IOException {
    List<String> argv = new ArrayList<>();
    argv.add("git");
    for (String word : words) {
      argv.add(word);
    }
    return new ProcessBuilder(argv).start();
  }

  public static Process with(String program, String flag, String operand) throws IOException {
    return new ProcessBuilder(program, flag, operand).start();
  }

  public static void wipe(String directory) throws IOException {
    bash("rm -r " + directory); // SHELL
  }

  @SuppressWarnings("ShellInjection")
  public static Process hook(String script) throws IOException {
    return new ProcessBuilder("sh", "-c", script).start();
  }
}
