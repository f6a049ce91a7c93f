package shop;

import java.io.IOException;
import tools.*;

class Labels {
  void print(Launchers launchers, String v) throws IOException {
    launchers.tell("Out-Printer " + v); // SHELL
    Launchers.byMatches("lp " + v); // SPLIT
    Launchers.byLookahead("lp " + v); // SPLIT
    Launchers.byScanner("lp " + v); // SPLIT
    Launchers.byTokenizer("lp " + v); // SPLIT
    Launchers.byCommas(v);
    Launchers.byHand("lp " + v); // SPLIT
    Launchers.byHand("lpq -a");
    Launchers.quietly("lp " + v); // SHELL
  }

  Probe queue(String v) {
    return new Probe() {
      @Override
      protected String command() {
        return "lpq -P " + v; // SPLIT
      }
    };
  }

  void oneCommandForEachWord(String jobs) {
    for (String job : jobs.split("\\s+")) {
      new ProcessBuilder("lprm", job);
    }
  }

  private static void start(String... argv) {
    new ProcessBuilder(argv);
  }

  static void onlyForwards(String script) {
    start("sh", "-c", script);
  }

  void callsIt(String v) {
    onlyForwards("lpq");
    onlyForwards("lp " + v); // SHELL
  }
}
