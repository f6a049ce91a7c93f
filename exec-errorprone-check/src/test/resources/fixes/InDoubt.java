import java.io.*;
import java.util.*;
import org.apache.commons.exec.CommandLine;

/** Each call is reported, and none may be rewritten. */
abstract class InDoubt {
  abstract String shellQuote(String text);

  abstract String next();

  void lines(String v, String options, List<String> list, boolean b) throws IOException {
    Runtime.getRuntime().exec(v);
    Runtime.getRuntime().exec(v + " --version");
    Runtime.getRuntime().exec("sudo " + v);
    Runtime.getRuntime().exec("sh -c " + v);
    Runtime.getRuntime().exec("ssh host ls " + v);
    Runtime.getRuntime().exec("ls " + options);
    Runtime.getRuntime().exec("ls \"" + v + "\"");
    Runtime.getRuntime().exec("ls " + v + " | wc -l");
    Runtime.getRuntime().exec("ls " + String.join(" ", list));
    Runtime.getRuntime().exec("ls " + (b ? "-l " : "") + v);
    Runtime.getRuntime().exec(String.format("ls %5s", v));
    Runtime.getRuntime().exec(String.format("ls %1$s %1$s", next()));
    new CommandLine("sh").addArguments("-c " + v);
    CommandLine.parse("ls ${a} " + v, Map.of());
    String early = "ls " + next();
    next();
    Runtime.getRuntime().exec(early);
  }

  void patterns(String pattern, String fileMask, Properties settings, String dir) {
    new ProcessBuilder("sh", "-c", "ls " + pattern);
    new ProcessBuilder("sh", "-c", "rm -f " + dir + "/" + fileMask.trim());
    new ProcessBuilder("sh", "-c", "grep -c error " + pattern + " | sort");
    String chosen = settings.getProperty("log.pattern");
    new ProcessBuilder("sh", "-c", "wc -l " + chosen);
  }

  void setLine(org.apache.tools.ant.types.Commandline ant, String v, String argLine, boolean b) {
    ant.createArgument().setLine(argLine);
    ant.createArgument(true).setLine("-m " + v);
    if (b)
      ant.createArgument().setLine("-m " + v);
  }

  void scripts(String v, String glob, boolean b) {
    new ProcessBuilder("sh", "-c", v);
    new ProcessBuilder("sh", "-c", "cd /tmp && " + v);
    new ProcessBuilder("sh", "-c", "exec " + v);
    new ProcessBuilder("sh", "-c", "eval " + v);
    new ProcessBuilder("sh", "-c", "ls " + glob);
    new ProcessBuilder("sh", "-c", "ls " + shellQuote(v));
    new ProcessBuilder("sh", "-c", "ls '" + v.replace("'", "'\\''") + "'");
    new ProcessBuilder("sh", "-c", "ls | awk '/" + v + "/'");
    new ProcessBuilder("sh", "-c", "sudo bash -c 'ls " + v + "'");
    new ProcessBuilder("sh", "-c", "for f in " + v + "; do ls $f; done");
    new ProcessBuilder("sh", "-c", "cat <<'E'\n" + v + "\nE");
    new ProcessBuilder("sh", "-c", "echo $" + v);
    new ProcessBuilder("sh", "-c", "echo $((1 + " + v + "))");
    new ProcessBuilder("sh", "-c", "echo `ls " + v + "`");
    new ProcessBuilder("sh", "-c", "ls ~" + v);
    new ProcessBuilder("sh", "-c", "ls [" + v + "]*");
    new ProcessBuilder("sh", "-c", "ls \"$@\" " + v, "sh", "a");
    new ProcessBuilder("sh", "-c", "f() { ls " + v + "; }; f");
    new ProcessBuilder("sh", "-c", "ls '" + v);
    new ProcessBuilder("cmd", "/c", "dir " + v);
    new ProcessBuilder("python3", "-c", "print(" + v + ")");
    new ProcessBuilder("ssh", "host", "ls " + v);
    new ProcessBuilder(b ? "sh" : "tool", "-c", "ls " + v);
  }
}
