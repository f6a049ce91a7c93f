import com.google.common.base.Preconditions;
import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.validate.Policy;
import dev.safeexec.validate.Validator;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;

/** Values that cannot be options, next to near misses. */
abstract class Quiet {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]*");

  abstract Policy policy();

  abstract String validateBranch(String branch);

  abstract void show(List<String> words);

  void safeExec(String v, String checked, Path path, Validator validator) {
    Command.of("git", "log").args(v).run(); // OPTION
    Exec.file("cat", v); // OPTION
    Command.of("cat").arg(path).run();
    Command.of("git", "log").arg(v, validator).run();
    Exec.file("git", "log", validator.check(v));
    Command.of("git", "log", v).directory(path).policy(policy()).run();
    Command.of("git").policy(policy()).args("log", v).run();
    validator.check(checked);
    Exec.file("git", "log", checked);
    Exec.file("git", "log", validateBranch(v));
  }

  void guards(String a, String b, String c, String d, String e, String f, String g, String h, String i) {
    if (a == null || a.startsWith("-")) {
      throw new IllegalArgumentException();
    }
    if (!b.matches("\\w+") || !NAME.matcher(c).matches() || d.charAt(0) == '-') {
      return;
    }
    Preconditions.checkArgument(!e.startsWith("-"), "bad name");
    refuseOptions(f);
    if (isName(g) && h.startsWith("https://")) {
      new ProcessBuilder("git", "clone", a, b, c, d, e, f, g, h);
    }
    new ProcessBuilder("git", "clone", g); // OPTION
    new ProcessBuilder("cat", i.startsWith("-") ? "./" + i : i);
    new ProcessBuilder("cat", a.substring(1)); // OPTION
    if (i.matches("[a-z-]+")) {
      new ProcessBuilder("cat", i); // OPTION
    }
    Matcher matcher = NAME.matcher(i);
    if (matcher.matches()) {
      new ProcessBuilder("cat", i);
    }
  }

  private static void refuseOptions(String value) {
    if (value.startsWith("-")) {
      throw new IllegalArgumentException();
    }
  }

  private static boolean isName(String value) {
    return !value.isEmpty() && NAME.matcher(value).matches();
  }

  void others(String v, int n, boolean b, String... args) {
    new ProcessBuilder("git", "log", "-n", v, "HEAD~" + n, String.valueOf(n));
    new ProcessBuilder("git", "config", "user.name", v);
    new ProcessBuilder("in-house-tool", v);
    new ProcessBuilder("cat", (b ? "./" : "") + v); // OPTION
    show(List.of("cat", v));
    show(List.of("find", v));
    List<String> passedThrough = new ArrayList<>(List.of("git"));
    passedThrough.addAll(List.of(args));
    new ProcessBuilder(passedThrough);
    @SuppressWarnings("ArgumentInjection")
    String trusted = v;
    new ProcessBuilder("cat", trusted);
  }
}
