import java.io.*;
import java.util.*;

/** A suppression holds for its own check, and for nothing outside its declaration. */
class Suppressed {
  @SuppressWarnings("ShellInjection")
  private final String configured;

  @SuppressWarnings("ShellInjection")
  private final String[] argv = {"sh", "-c", System.getenv("HOOK")};

  Suppressed(String configured) {
    this.configured = configured;
  }

  void locals(String v, String other) throws IOException {
    @SuppressWarnings("ShellInjection")
    Process launched = new ProcessBuilder("sh", "-c", v).start();
    @SuppressWarnings("ShellInjection")
    String trusted = "ls " + v;
    new ProcessBuilder("sh", "-c", trusted);
    new ProcessBuilder("sh", "-c", trusted + other); // SHELL `other`
    new ProcessBuilder("sh", "-c", v); // SHELL
    Runtime.getRuntime().exec(trusted); // SPLIT
    @SuppressWarnings("ShellInjection")
    List<String> list = new ArrayList<>(List.of("sh", "-c"));
    list.add(v);
    new ProcessBuilder(list);
    String[] built = {"sh", "-c", v};
    @SuppressWarnings("ShellInjection")
    Process run = Runtime.getRuntime().exec(built);
    @SuppressWarnings("SplitCommandString")
    String[] words = v.split(" ");
    new ProcessBuilder(words);
    @SuppressWarnings("SplitCommandString")
    Process wrongName = new ProcessBuilder("sh", "-c", v).start(); // SHELL
  }

  void fields() throws IOException {
    new ProcessBuilder("sh", "-c", configured);
    Runtime.getRuntime().exec(argv);
    new ProcessBuilder("sh", "-c", hook());
  }

  void parameter(@SuppressWarnings("ShellInjection") String v) {
    new ProcessBuilder("sh", "-c", v);
  }

  @SuppressWarnings("ShellInjection")
  private String hook() {
    return System.getProperty("hook");
  }

  @SuppressWarnings({"ShellInjection", "SplitCommandString"})
  String[] method(String v) throws IOException {
    Runtime.getRuntime().exec(v);
    helper(v);
    Runnable later = () -> new ProcessBuilder("sh", "-c", v + System.getenv("A"));
    String[] unused = {"sh", "-c", v};
    return new String[] {"sh", "-c", v};
  }

  private void helper(String script) {
    new ProcessBuilder("sh", "-c", script);
  }

  @SuppressWarnings("all")
  static class Whole {
    void run(String v) {
      new ProcessBuilder("sh", "-c", v);
    }
  }
}
