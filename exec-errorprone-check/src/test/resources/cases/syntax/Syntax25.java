import module java.base;

/** Syntax that is newer than the JDK that the plugin is compiled for. */
class Syntax25 {
  sealed interface Job {}

  record Named(String name, int count) implements Job {}

  record Nested(Job job) implements Job {}

  private final String script;

  Syntax25(boolean b) {
    String chosen = b ? "a" : "b";
    this.script = chosen;
    super();
  }

  void patterns(Job job, Object o, String v) throws Exception {
    String text =
        switch (job) {
          case Named(String name, int count) when name.isEmpty() -> "sleep " + count;
          case Named _, Nested(Named _) -> "true";
          case Nested(var _) -> script;
        };
    new ProcessBuilder("sh", "-c", text);
    switch (o) {
      case String s when Runtime.getRuntime().exec(s) != null -> {} // SPLIT
      case Named(var name, _) -> new ProcessBuilder("sh", "-c", name); // SHELL `name`
      case null, default -> {}
    }
    if (job instanceof Nested(Named(String name, var count))) {
      new ProcessBuilder("sh", "-c", "sleep " + count);
      new ProcessBuilder("sh", "-c", name); // SHELL
    }
    var argv = new ArrayList<>(List.of(v)); // SHELL
    argv.addFirst("-c");
    argv.addFirst("sh");
    try (var _ = new StringReader("")) {
      List.of("a").forEach(_ -> new ProcessBuilder(argv));
    } catch (RuntimeException _) {
      new ProcessBuilder("sh", "-c", List.of("a", "b").getLast());
    }
  }
}
