import com.github.dockerjava.api.DockerClient;
import com.jcraft.jsch.ChannelExec;
import com.zaxxer.nuprocess.NuProcessBuilder;
import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import io.fabric8.kubernetes.client.dsl.Execable;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.commons.exec.CommandLine;
import org.apache.hadoop.util.Shell;
import org.apache.sshd.client.session.ClientSession;
import org.apache.tools.ant.taskdefs.ExecTask;
import org.apache.tools.ant.taskdefs.Execute;
import org.testcontainers.containers.Container;
import org.testcontainers.containers.GenericContainer;
import org.zeroturnaround.exec.ProcessExecutor;

/** The rows of sinks.txt, against each library's own jar. Jenkins alone is a stand-in. */
class Libraries {
  private static final Command BASH = Command.of("bash", "-c");

  void safeExec(String v, Path path) throws IOException {
    Command.shell("wc -l " + v).run(); // SHELL Command.shell runs
    Exec.file("sh", "-c", v); // SHELL
    Exec.spawn("sh", List.of("-c", v)); // SHELL
    Command.of("sh").directory(path).args("-c").args(v).run(); // SHELL
    Command.of(List.of("sh", "-c", v)); // SHELL
    Command.of(Path.of("/bin/sh"), "-c").arg(path).run(); // SHELL
    BASH.secretArg(v).run(); // SHELL
    BASH.arg(v, value -> value).run(); // SHELL
    Command.of("sh").stdin(Source.text(v)).run(); // SHELL
    Command.of("sh").stdin(Source.pipe()).spawn().stdin().write(v.getBytes(StandardCharsets.UTF_8)); // SHELL
    Command.of("ls").pipeTo(Command.of("sh", "-c", v)).run(); // SHELL
    Command.shell("wc -l \"$1\"", v).args(v).stdin(Source.text(v)).run();
    Command.of("sh").stdin(Source.file(path)).run();
    Command base = Command.of("sh", "-c");
    Command complete = base.args("cat \"$0\"");
    complete.args(v).run();
    base.args(v).run(); // SHELL
    Exec.file("ls", v);
  }

  void commonsExec(String v, CommandLine given) {
    CommandLine.parse("ls " + v, Map.of()); // SPLIT CommandLine.parse
    given.addArguments("-l " + v, false); // SPLIT
    new CommandLine(new File("/bin/sh")).addArguments(new String[] {"-c", v}); // SHELL
    CommandLine.parse("sudo sh -c").addArgument(v); // SHELL
    new CommandLine(CommandLine.parse("sh -c")).addArgument(v); // SHELL
    CommandLine.parse("sh -c 'cat \"$0\"'").addArgument(v);
    CommandLine.parse("ls ${f}", Map.of("f", v));
    given.addArgument(v).addArguments(new String[] {v});
  }

  void ztExec(String v) {
    new ProcessExecutor().commandSplit("ls " + v); // SPLIT
    new ProcessExecutor("sh", "-c", v); // SHELL
    new ProcessExecutor().readOutput(true).command(List.of("sh", "-c", v)); // SHELL
    new ProcessExecutor("sh").redirectInput(new ByteArrayInputStream(v.getBytes(StandardCharsets.UTF_8))); // SHELL
    new ProcessExecutor("sh", "job.sh", v).environment("A", v);
  }

  void nuProcessAndSmallRye(String v) {
    new NuProcessBuilder(List.of("sh", "-c", v), Map.of()); // SHELL
    new NuProcessBuilder("sh", "-c").command().add(v); // SHELL
    io.smallrye.common.process.ProcessBuilder.exec("sh", "-c", v); // SHELL
    io.smallrye.common.process.ProcessBuilder.execToString(Path.of("/bin/sh"), List.of("-c", v)); // SHELL
    io.smallrye.common.process.ProcessBuilder.newBuilder("sh").arguments("-c", v).run(); // SHELL
    io.smallrye.common.process.ProcessBuilder.newBuilder("ls", v).run();
    new NuProcessBuilder("ls", v);
  }

  void plexus(String v) throws Exception {
    new org.codehaus.plexus.util.cli.Commandline("ls " + v); // SPLIT
    org.codehaus.plexus.util.cli.CommandLineUtils.translateCommandline(v); // SPLIT
    var line = new org.codehaus.plexus.util.cli.Commandline();
    line.createArg().setValue("-c");
    line.setExecutable("sh");
    line.addArguments(new String[] {v}); // SHELL
    line.createArg().setValue(v);
    line.createArg().setLine(v); // SPLIT
  }

  void mavenSharedUtils(String v) throws Exception {
    new org.apache.maven.shared.utils.cli.Commandline("ls " + v); // SPLIT
    org.apache.maven.shared.utils.cli.CommandLineUtils.translateCommandline(v); // SPLIT
    var line = new org.apache.maven.shared.utils.cli.Commandline();
    line.setExecutable("sh");
    line.addArguments("-c", v); // SHELL
    line.addArguments(v);
    line.createArg().setLine(v); // SPLIT
  }

  void ant(String v, ExecTask task) throws Exception {
    new org.apache.tools.ant.types.Commandline("ls " + v); // SPLIT
    org.apache.tools.ant.types.Commandline.translateCommandline(v); // SPLIT
    var line = new org.apache.tools.ant.types.Commandline("sh -c");
    line.createArgument().setValue(v); // SHELL
    line.addArguments(new String[] {v});
    line.createArgument().setLine(v); // SPLIT
    new Execute().setCommandline(new String[] {"sh", "-c", v}); // SHELL
    Execute.runCommand(task, "sh", "-c", v); // SHELL
    Execute.launch(null, new String[] {"ls", v}, null, null, true);
    task.setExecutable("cmd");
    task.createArg().setValue("/c");
    task.createArg().setValue(v); // SHELL
  }

  void hadoop(String v) throws IOException {
    Shell.execCommand("bash", "-c", v); // SHELL
    Shell.execCommand(Map.of(), v.split(" "), 1); // SPLIT
    new Shell.ShellCommandExecutor(v.split(" ")); // SPLIT
    new Shell.ShellCommandExecutor(new String[] {"id", v});
  }

  void ssh(String v, ChannelExec jsch, net.schmizz.sshj.connection.channel.direct.Session sshj, ClientSession mina) throws IOException {
    jsch.setCommand("ls " + v); // SHELL ChannelExec.setCommand
    jsch.setCommand(v.getBytes(StandardCharsets.UTF_8)); // SHELL
    sshj.exec("ls " + v); // SHELL
    mina.createExecChannel("ls " + v); // SHELL
    mina.executeRemoteCommand("ls " + v); // SHELL
    jsch.setCommand("ls " + v.length());
    sshj.exec("uptime");
    mina.executeRemoteCommand("uptime");
  }

  void containers(String v, DockerClient docker, GenericContainer<?> container, Execable pod, io.kubernetes.client.Exec exec) throws Exception {
    docker.createContainerCmd(v).withCmd("sh", "-c", v); // SHELL
    docker.createContainerCmd(v).withEntrypoint("sh", "-c").withTty(true).withCmd(v); // SHELL
    docker.createContainerCmd(v).withCmd(List.of("-c", v)).withEntrypoint("sh"); // SHELL
    docker.execCreateCmd(v).withCmd(v.split(" ")); // SPLIT
    docker.createContainerCmd(v).withCmd("ls", v).withEnv("A=" + v);
    container.withCommand("ls " + v); // SPLIT
    container.setCommand("ls " + v); // SPLIT
    container.withCommand("sh", "-c", v); // SHELL
    container.execInContainer("sh", "-c", v); // SHELL
    container.withCommand("ls", v).execInContainer("ls", v);
    pod.exec("sh", "-c", v); // SHELL
    pod.exec(v.split(" ")); // SPLIT
    exec.exec("namespace", v, v.split(" "), false); // SPLIT
    exec.exec(v, v, new String[] {"sh", "-c", v}, false); // SHELL
    exec.exec(v, v, new String[] {"ls", v}, v, false, false);
  }

  void hutool(String v) {
    cn.hutool.core.util.RuntimeUtil.exec("lp " + v); // SPLIT
    cn.hutool.core.util.RuntimeUtil.execForLines(StandardCharsets.UTF_8, "lp " + v); // SPLIT
    cn.hutool.core.util.RuntimeUtil.execForStr("sh", "-c", v); // SHELL
    cn.hutool.core.util.RuntimeUtil.exec("lp", v);
  }

  void waits(String v) {
    org.testcontainers.containers.wait.strategy.Wait.forSuccessfulCommand("test -e " + v); // SHELL
    new org.testcontainers.containers.wait.strategy.ShellStrategy().withCommand(v); // SHELL
  }

  void ganymed(String v, ch.ethz.ssh2.Session ganymed, com.trilead.ssh2.Session trilead) throws IOException {
    ganymed.execCommand("lp " + v); // SHELL
    trilead.execCommand("lp " + v); // SHELL
  }

  void jenkins(String v, hudson.Launcher launcher) {
    launcher.launch().cmdAsSingleString("ls " + v); // SPLIT
    launcher.launch("ls " + v, Map.of(), null, null); // SPLIT
    launcher.launch().cmds("sh", "-c", v); // SHELL
    launcher.launch().cmds(new File("/bin/sh"), "-c", v); // SHELL
    launcher.launch().cmds(new hudson.util.ArgumentListBuilder().add("sh", "-c").add(v)); // SHELL
    new hudson.util.ArgumentListBuilder("ls").addTokenized(v); // SPLIT
    launcher.launch().cmds("ls", v);
  }
}
