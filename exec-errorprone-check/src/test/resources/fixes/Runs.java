import com.google.common.collect.ImmutableList;
import dev.safeexec.command.Command;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.text.MessageFormat;
import java.util.*;
import org.apache.commons.exec.CommandLine;
import org.zeroturnaround.exec.ProcessExecutor;

/** Each public method prints its argument between square brackets, and each has a fix. */
public class Runs {
  private static final String PRINTF = "/usr/bin/printf";
  private static final String TEMPLATE = "printf '<%s>' a VALUE | cat";

  public static String concatenation(String b) throws Exception {
    return read(Runtime.getRuntime().exec("printf [%s] a " + b));
  }

  public static String namedConstantsAndNumbers(String b) throws Exception {
    int n = b.isEmpty() ? 0 : 7;
    return read(Runtime.getRuntime().exec(PRINTF + "  [%s] " + b + " " + n + " --k=" + (n + 1), null));
  }

  public static String localThatGoes(String b) throws Exception {
    String line = String.format("printf [%%s] %s %d", b.trim(), 3);
    return read(Runtime.getRuntime().exec(line));
  }

  public static String localThatStays(String b) throws Exception {
    String line = MessageFormat.format("printf [%s] {0}", b);
    return read(Runtime.getRuntime().exec(line)) + line.isEmpty();
  }

  public static String split(String b) throws Exception {
    return read(new ProcessBuilder(String.join(" ", "printf", "[%s]", b).split(" ")).start());
  }

  public static String commonsParse(String b) throws Exception {
    return read(new ProcessBuilder(CommandLine.parse("printf [%s] \"" + b + "\"").toStrings()).start());
  }

  public static String commonsAddArguments(String b) throws Exception {
    return read(new ProcessBuilder(new CommandLine(PRINTF).addArguments("[%s] " + b).toStrings()).start());
  }

  public static String commonsShell(String b) throws Exception {
    CommandLine line = new CommandLine("sh").addArgument("-c").addArgument("printf '[%s]' " + b, false);
    return read(new ProcessBuilder(line.toStrings()).start());
  }

  public static String ztExec(String b) throws Exception {
    return read(new ProcessBuilder(new ProcessExecutor().commandSplit("printf [%s] " + b).getCommand()).start());
  }

  public static String antTranslation(String b) throws Exception {
    return read(new ProcessBuilder(org.apache.tools.ant.types.Commandline.translateCommandline("printf '[%s] ' " + b)).start());
  }

  public static String antLine(String b) throws Exception {
    var line = new org.apache.tools.ant.types.Commandline();
    line.setExecutable(PRINTF);
    line.createArgument().setLine("'[%s] ' a " + b);
    return read(new ProcessBuilder(line.getCommandline()).start());
  }

  public static String plexusLine(String b) throws Exception {
    var line = new org.codehaus.plexus.util.cli.Commandline();
    line.setExecutable(PRINTF);
    line.createArg().setValue("[%s]");
    line.createArg().setLine(b);
    return read(line.execute());
  }

  public static String mavenLine(String b) throws Exception {
    var line = new org.apache.maven.shared.utils.cli.Commandline();
    line.setExecutable(PRINTF);
    line.createArg().setLine("[%s] \"" + b + "\"");
    return read(line.execute());
  }

  public static String quotedPattern(String pattern) throws Exception {
    return read(new ProcessBuilder("sh", "-c", "printf '[%s]' '" + pattern + "' | cat").start());
  }

  public static String needsNoShell(String b) throws Exception {
    return read(new ProcessBuilder("sh", "-c", "/usr/bin/printf '[%s]' " + b + " 'x y'").start());
  }

  public static String pipeline(String b) throws Exception {
    return read(new ProcessBuilder("sh", "-c", "printf '[%s]' " + b + " 2>&1 | cat").start());
  }

  public static String singleQuoted(String b) throws Exception {
    return read(new ProcessBuilder("bash", "-ec", "printf '[%s]' '" + b + "' 'x " + b + " y'").start());
  }

  public static String doubleQuoted(String b) throws Exception {
    return read(new ProcessBuilder(List.of("sh", "-c", "printf \"[%s]\" \"" + b + "\" \"" + b + "1\"")).start());
  }

  public static String besideAParameter(String b) throws Exception {
    return read(Runtime.getRuntime().exec(new String[] {"sh", "-c", "printf '[%s]' \"$1\" " + b, "name", "a"}));
  }

  public static String substitutionAndAssignment(String b) throws Exception {
    String script =
        """
        v=%s
        if [ -n "$v" ]; then w=$(printf '[%%s]' "$v"); fi
        printf %%s "$w"
        """
            .formatted(b);
    return read(new ProcessBuilder("env", "A=1", "sh", "-c", script).start());
  }

  public static String placeholder(String b) throws Exception {
    return read(new ProcessBuilder("sh", "-c", TEMPLATE.replace("VALUE", b)).start()).replace('<', '[').replace('>', ']');
  }

  public static String path(String b) throws Exception {
    Path path = Path.of(b);
    return read(new ProcessBuilder("sh", "-c", new StringBuilder("printf '[%s]' ").append(path).toString()).start());
  }

  public static String addedToAList(String b) throws Exception {
    List<String> argv = new ArrayList<>();
    argv.add("sh");
    argv.add("-c");
    argv.add("printf '[%s]' ".concat(b));
    return read(new ProcessBuilder(argv).start());
  }

  public static String addedToABuilder(String b) throws Exception {
    return read(new ProcessBuilder(ImmutableList.<String>builder().add("sh").add("-c").add("printf '[%s]' " + b).build()).start());
  }

  public static String safeExec(String b) throws Exception {
    return Command.shell("printf '[%s]' \"$1\" " + b, "a").run().stdout().text();
  }

  private static String read(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return output + process.waitFor();
  }
}
