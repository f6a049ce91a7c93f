package tools;

import java.util.*;

/** Constants, and near misses, for other files. */
public class Scripts {
  public static final String JOINED = String.join(" && ", "sync", "true");
  public static final List<String> LOGIN = List.of("bash", "-lc");
  public static String changeable = "true";

  public enum Signal {
    STOP("kill -STOP 42"),
    GO("kill -CONT 42") {
      @Override
      public String suffix() { return " || true"; }
    };

    private final String script;

    Signal(String script) { this.script = script; }

    public String script() { return script; }

    public String suffix() { return ""; }
  }

  public static String quiet(String script) { return script + " >/dev/null"; }

  public static String home() { return "ls " + System.getenv("HOME"); }

  public static String even(int n) { return n == 0 ? "true" : odd(n - 1); }

  public static String odd(int n) { return n == 0 ? "false" : even(n - 1); }

  public String overridable() { return "true"; }
}
