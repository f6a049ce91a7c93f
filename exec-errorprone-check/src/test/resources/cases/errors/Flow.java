import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Control flow, helpers and lambdas. */
public class Flow {
  static void sh(@Wrapped.ShellScript String script) {}

  void reassignment(String v, boolean b) {
    String s = v;
    s = "a";
    sh(s);
    if (b) {
      s = v;
      return;
    }
    sh(s);
    if (v.isEmpty()) {
      s += v;
    }
    sh(s); // SHELL
    v = b ? "a" : "b";
    sh(v);
  }

  void loops(String v, int n, BufferedReader reader) throws IOException {
    String a = "a", b = "b", c = "c", d = "d";
    for (int i = 0; i < n; i++) {
      sh(a); // SHELL
      sh(d);
      a = b;
      b = c;
      c = v;
      d += i;
    }
    String line;
    while ((line = reader.readLine()) != null) {
      sh(line); // SHELL `reader.readLine()`
    }
    String once = v;
    do {
      once = "a";
    } while (n-- > 0);
    sh(once);
  }

  void longChainInALoop(String v, int n) {
    String a = "", b = "", c = "", d = "", e = "", f = "", g = "", h = "", i = "", j = "", k = "", l = "";
    while (n-- > 0) {
      a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i; i = j; j = k; k = l; l = v;
    }
    sh(a); // SHELL
  }

  void jumps(String v, int n) {
    String s = "a";
    outer:
    while (true) {
      for (int i = 0; i < n; i++) {
        s = v;
        if (i == 2) {
          break outer;
        }
        s = "b";
      }
      sh(s);
    }
    sh(s); // SHELL
    String t = "a";
    again:
    for (int i = 0; i < n; i++) {
      sh(t); // SHELL
      while (i < 3) {
        t = v;
        continue again;
      }
      t = "b";
    }
    String u = "a";
    block: {
      u = v;
      if (n > 0) {
        break block;
      }
      u = "b";
    }
    sh(u); // SHELL
  }

  void switches(String v, int n) {
    String s = "a";
    switch (n) {
      case 0:
        s = v;
      case 1:
        sh(s); // SHELL
        s = "b";
        break;
      default:
        sh(s);
    }
    sh(s);
    String t = v;
    switch (n) {
      case 0 -> t = "a";
      case 1 -> sh(t); // SHELL
      default -> t = "b";
    }
    String u = v;
    switch (n) {
      case 0 -> u = "a";
      default -> { u = "b"; }
    }
    sh(u);
    String w = v;
    switch (n) {
      case 0 -> w = "a";
    }
    sh(w); // SHELL
    sh(switch (n) { case 0 -> "a"; default -> { String x = "b"; yield x + n; } });
    sh(switch (n) { case 0: yield v; default: yield "b"; }); // SHELL
  }

  void exceptions(String v) {
    String s = "a";
    try {
      s = v;
      Integer.parseInt(s);
      s = "b";
      sh(s);
    } catch (NumberFormatException e) {
      sh(s); // SHELL
      s = "c";
    } finally {
      sh(s); // SHELL
    }
    sh(s);
  }

  void finallyAfterAJump(String v, int n) {
    String s = "a";
    while (n-- > 0) {
      try {
        break;
      } finally {
        s = v;
      }
    }
    sh(s); // SHELL
  }

  void helpers(String v) {
    sh(twice("a"));
    sh(twice(v)); // SHELL
    sh(first("a", v));
    sh(shared("a"));
    sh(overridable()); // SHELL `overridable()`
    sh(repeat("a", 3));
    sh(repeat(v, 3)); // SHELL
    sh(stub()); // SHELL
    constantOnly("a", 2);
    oneBadCaller("a");
    oneBadCaller(v); // SHELL Flow.oneBadCaller passes it to Flow.sh
    StringBuilder script = new StringBuilder();
    extend(script, "a");
    sh(script.toString());
    extend(script, v);
    sh(script.toString()); // SHELL
    each("a", "b");
  }

  private static String twice(String s) { return s + s; }

  private String first(String a, String b) { return a; }

  static String shared(String s) { return "echo " + s; }

  String overridable() { return "a"; }

  private String stub() { throw new UnsupportedOperationException(); }

  private String repeat(String s, int n) { return n == 0 ? "" : s + repeat(s, n - 1); }

  private void extend(StringBuilder script, String s) { script.append(s); }

  private void constantOnly(String s, int tries) {
    sh(s);
    if (tries > 0) {
      constantOnly(s + " again", tries - 1);
    }
  }

  private void oneBadCaller(String s) {
    sh(s);
  }

  private void each(String... scripts) {
    for (String script : scripts) {
      sh(script);
    }
  }

  private void neverCalled(String s) {
    sh(s); // SHELL
  }

  private void onlyCalledByTheUncalled(String s) {
    sh(s);
  }

  private void uncalledCaller() {
    onlyCalledByTheUncalled("a");
  }

  void packagePrivate(String s) {
    sh(s); // SHELL
  }

  Consumer<String> lambdas(String v, Function<String, String> given, java.util.concurrent.Executor executor) {
    UnaryOperator<String> loud = s -> s + " -v";
    sh(loud.apply("a"));
    sh(loud.apply(v)); // SHELL
    sh(given.apply("a")); // SHELL
    sh(Stream.of("a").map(given).findFirst().get()); // SHELL
    sh(Stream.of("a").map(loud.andThen(given)).findFirst().get()); // SHELL
    Supplier<String> either = v.isEmpty() ? () -> "a" : () -> v;
    sh(either.get()); // SHELL
    String constant = "a";
    executor.execute(() -> sh(constant));
    executor.execute(() -> sh(v)); // SHELL
    Consumer<String> unused = s -> sh(s); // SHELL
    executor.execute(
        new Runnable() {
          @Override
          public void run() {
            sh(constant);
            sh(v); // SHELL
          }
        });
    List.of("a", "b").forEach(Flow::sh);
    List.of("a", v).forEach(Flow::sh); // SHELL
    withEach(s -> sh(s));
    return this::escapes;
  }

  private void withEach(Consumer<String> action) { action.accept("a"); }

  private void escapes(String s) {
    sh(s); // SHELL
  }

  private static final UnaryOperator<String> QUIET = s -> s + " -q";
  private final Consumer<String> runner = s -> sh(s);
  private final IntConsumer recursive = n -> this.recursive.accept(n - 1);

  void lambdasInFields(String v) {
    runner.accept(QUIET.apply("a"));
    recursive.accept(1);
    sh(QUIET.apply(v)); // SHELL
  }

  void patterns(Object o) {
    if (o instanceof String s && !s.isEmpty()) {
      sh(s); // SHELL
    }
  }
}
