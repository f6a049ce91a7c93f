package tools;

import java.util.*;
import org.codehaus.plexus.util.cli.Commandline;

/** Commands that are begun here and finished by callers. */
public final class Vcs {
  public interface Settings {
    String getGitExecutable();
  }

  public static Commandline begin(Settings settings, String verb) {
    Commandline line = new Commandline();
    line.setExecutable(settings.getGitExecutable());
    line.createArg().setValue(verb);
    return line;
  }

  public static void endOptions(Commandline line) {
    line.createArg().setValue("--");
  }

  public static void addShell(List<String> argv) {
    argv.addAll(List.of("sh", "-c"));
  }

  public static void refuseDash(String value) {
    if (value.startsWith("-")) {
      throw new IllegalArgumentException();
    }
  }
}
