import java.io.*;
import java.util.*;

/** Fields, constructors, enums and records. */
public class Members {
  static void sh(@Wrapped.ShellScript String script) {}

  @interface Inject {}

  private static final String FROM_BLOCK;
  private static final Map<String, String> TABLE = new HashMap<>();
  private static final Map<String, String> REGISTRY = new HashMap<>();
  public static final List<String> OPEN = new ArrayList<>(List.of("a"));
  public static String mutable = "a";
  private final String chosen;
  private final String given;
  private final List<String> leaked = new ArrayList<>();
  private final StringBuilder growing = new StringBuilder("a");
  private String toggled = "a";
  private String settable = "a";
  private String copied = "a";
  private String neverAssigned;
  @Inject private String injected = "a";

  static {
    FROM_BLOCK = File.separatorChar == '/' ? "ls" : "dir";
    TABLE.put("a", "b");
  }

  public Members(boolean b, String given) {
    this.chosen = b ? "a" : "b";
    this.given = given;
  }

  Members() {
    this(true, "a");
  }

  void use(String v) {
    sh(FROM_BLOCK + chosen + toggled + TABLE.get(v));
    sh(this.given); // SHELL `given` (line
    sh(REGISTRY.get("a")); // SHELL
    sh(OPEN.get(0) + String.join("", OPEN)); // SHELL
    sh(mutable); // SHELL
    sh(String.join(" ", leaked)); // SHELL
    sh(growing.toString()); // SHELL
    sh(copied); // SHELL
    sh(neverAssigned); // SHELL
    sh(injected); // SHELL
    sh(Elsewhere.JOINED);
    sh(Elsewhere.FROM_ENVIRONMENT); // SHELL `Elsewhere.FROM_ENVIRONMENT`
    List<String> argv = new ArrayList<>(Elsewhere.SHELL);
    argv.add(v); // SHELL
    new ProcessBuilder(argv);
  }

  void copy() { copied = settable; }

  void set(String v) {
    settable = v;
    toggled = "b";
    REGISTRY.put("a", v);
    growing.append(v);
  }

  List<String> leaked() { return leaked; }

  enum Probe {
    DISK("df"),
    MEMORY("free") {
      @Override
      String flags() { return "-m"; }
    };

    private final String script;

    Probe(String script) { this.script = script; }

    String script() { return script; }

    String flags() { return ""; }
  }

  enum Configured {
    HOME(System.getenv("HOME"));

    final String path;

    Configured(String path) { this.path = path; }
  }

  private record Step(String script) {}

  record Request(String script, int count) {}

  private static class Runner {
    private final String script;

    Runner(String script) { this.script = script; }

    void run(String suffix) { sh(script + suffix); }
  }

  void objects(Probe probe, Configured configured, Request request) {
    sh(probe.script() + probe.flags() + probe.script);
    sh(configured.path); // SHELL
    sh(new Step("a").script());
    sh("a " + request.count());
    sh(request.script()); // SHELL
    new Runner("a").run("b");
  }

  static class Accumulating {
    private final List<String> argv = new ArrayList<>();

    Accumulating() {
      argv.add("sh");
      argv.add("-c");
    }

    Process run(String v) throws IOException {
      argv.add("ls " + v); // SHELL
      return new ProcessBuilder(argv).start();
    }
  }

  static class ChosenShell {
    private String shell = "/bin/sh";

    void use(String other) { shell = other; }

    Process run(String v) throws IOException {
      return new ProcessBuilder(shell, "-c", "ls " + v).start(); // SHELL
    }
  }
}
