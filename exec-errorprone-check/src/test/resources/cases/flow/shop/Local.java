package shop;

import java.io.IOException;

/** Wrappers that only this package can call: their callers are checked instead. */
class Local {
  interface Step {
    void take(String line) throws IOException;
  }

  static void quietly(String script) {
    new ProcessBuilder("sh", "-c", script + " 2>&1");
  }

  static void neverCalled(String script) {
    new ProcessBuilder("sh", "-c", script); // SHELL
  }

  static Step direct() {
    return line -> Runtime.getRuntime().exec(line);
  }

  static class Base {
    String script() { return "true"; }
  }

  static class Alone {
    String script() { return "true"; }
  }

  void results(Base base, Alone alone) {
    quietly(base.script()); // SHELL
    quietly(alone.script());
  }
}
