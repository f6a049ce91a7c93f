import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Each program's own option syntax decides which word is a script. */
class Programs {
  void shells(String v) {
    new ProcessBuilder("sh", "-c", "ls " + v); // SHELL `v` (line
    new ProcessBuilder("/usr/local/bin/bash", "-euo", "pipefail", "-c", "ls " + v); // SHELL that bash runs
    new ProcessBuilder("bash", "-e", "-c", v); // SHELL "bash", "-c", "... \"$1\"", "bash", value
    new ProcessBuilder("bash", "-c", "-x", v); // SHELL
    new ProcessBuilder("bash", "-c", "--", v); // SHELL
    new ProcessBuilder("bash", "--login", "--norc", "-xec", v); // SHELL
    new ProcessBuilder("bash", "+e", "-c", v); // SHELL
    new ProcessBuilder("dash", "-c", "echo '" + v.replace("'", "'\\''") + "'"); // SHELL
    new ProcessBuilder("ksh93", "-c", v); // SHELL
    new ProcessBuilder("tcsh", "-fc", v); // SHELL
    new ProcessBuilder("fish", "--command=ls " + v); // SHELL
    new ProcessBuilder("busybox", "ash", "-c", v); // SHELL
    new ProcessBuilder(v + "/bin/bash", "-c", "ls " + v); // SHELL
    new ProcessBuilder(System.getenv("SHELL"), "-c", "ls " + v); // SHELL
    new ProcessBuilder(System.getenv().getOrDefault("X", "/bin/sh"), "-c", v); // SHELL
    new ProcessBuilder("C:\\Program Files\\Git\\bin\\bash.exe", "-c", v); // SHELL
  }

  void shellsWithData(String v, List<String> more) {
    new ProcessBuilder("sh", v);
    new ProcessBuilder("bash", v, "-c", v);
    new ProcessBuilder("bash", "-x", "run.sh", "-c", v);
    new ProcessBuilder("bash", "--rcfile", v, "-c", "true");
    new ProcessBuilder("bash", "-o", "errexit", "job.sh", v);
    new ProcessBuilder("sh", "-c", "cp \"$1\" \"$2\"", "sh", v, v + ".bak");
    new ProcessBuilder("sh", "-c", "cat \"$0\"", v);
    new ProcessBuilder("bash", "-s", "--", v);
    new ProcessBuilder("./publish.sh", "-c", v);
    new ProcessBuilder("/opt/flash", "-c", v);
    new ProcessBuilder(v, "-c", v);
    new ProcessBuilder(more);
  }

  void windows(String v) {
    new ProcessBuilder("CMD.EXE", "/D", "/S", "/C", "type " + v); // SHELL
    new ProcessBuilder("cmd", "/k", "echo", "a", v); // SHELL
    new ProcessBuilder("cmd", "/c dir " + v); // SHELL
    new ProcessBuilder("C:\\Windows\\System32\\cmd.exe", "/v:on", "/c", v); // SHELL
    new ProcessBuilder(System.getenv("ComSpec"), "/c", v); // SHELL
    new ProcessBuilder("powershell", "-ExecutionPolicy", "Bypass", "-command", "Get-Item", v); // SHELL
    new ProcessBuilder("powershell", "Get-Item " + v); // SHELL
    new ProcessBuilder("pwsh", "-NoLogo", "-c", v); // SHELL
    new ProcessBuilder("pwsh", "-EncodedCommand", v); // SHELL
    new ProcessBuilder("powershell", "-ExecutionPolicy", v, "-File", v, "-Command", v);
    new ProcessBuilder("pwsh", "job.ps1", v);
    new ProcessBuilder("pwsh", "/opt/job.ps1", "-c", v);
    new ProcessBuilder("cmd", "/c", "ver");
    new ProcessBuilder("xcopy", "/c", v, v);
  }

  void interpreters(String v) {
    new ProcessBuilder("python3.12", "-u", "-W", "ignore", "-c", "print(" + v + ")"); // SHELL that python3.12 runs
    new ProcessBuilder("python", "-Ic", v); // SHELL
    new ProcessBuilder("py", "-3", "-c", v); // SHELL
    new ProcessBuilder("perl", "-pi.bak", "-e", "s/a/" + v + "/", "f"); // SHELL
    new ProcessBuilder("perl", "-lane", v); // SHELL
    new ProcessBuilder("perl", "-MFile::Temp", "-e", "1;", "-e", v); // SHELL
    new ProcessBuilder("ruby", "-rdate", "-e", v); // SHELL
    new ProcessBuilder("node", "--eval", v); // SHELL
    new ProcessBuilder("node", "-p", "require('" + v + "')"); // SHELL
    new ProcessBuilder("php8.2", "-d", "a=1", "-r", v); // SHELL
    new ProcessBuilder("Rscript", "-e", v); // SHELL
    new ProcessBuilder("osascript", "-e", "display dialog \"" + v + "\""); // SHELL
    new ProcessBuilder("awk", "-F:", "/" + v + "/ {print $1}", "f"); // SHELL
    new ProcessBuilder("deno", "eval", v); // SHELL
  }

  void interpretersWithData(String v) {
    new ProcessBuilder("python3", "-m", "pip", "install", "-c", v);
    new ProcessBuilder("python3", "-c", "import sys", "-c", v);
    new ProcessBuilder("python3", "-X", v, "tool.py", v);
    new ProcessBuilder("perl", "-ne", "print if /a/", v);
    new ProcessBuilder("perl", "-c", v);
    new ProcessBuilder("perl", "-Mutf8", "tool.pl", "-e", v);
    new ProcessBuilder("ruby", "-c", v);
    new ProcessBuilder("node", "-r", v, "app.js", "-e", v);
    new ProcessBuilder("node", "--max-old-space-size=" + v, "app.js");
    new ProcessBuilder("php", "-c", v, "index.php");
    new ProcessBuilder("php", "-f", "index.php", v);
    new ProcessBuilder("awk", "-v", "name=" + v, "$1 == name", v);
    new ProcessBuilder("awk", "-f", "sum.awk", v);
  }

  void wrappers(String v) {
    new ProcessBuilder("sudo", "-u", v, "-E", "sh", "-c", v); // SHELL
    new ProcessBuilder("sudo", "--", "env", "-i", "A=" + v, "nice", "-n", "5", "bash", "-c", v); // SHELL
    new ProcessBuilder("timeout", "-k", "5", v, "python3", "-c", v); // SHELL
    new ProcessBuilder("nohup", "setsid", "sh", "-c", v); // SHELL
    new ProcessBuilder("taskset", "-c", "0,1", "sh", "-c", v); // SHELL
    new ProcessBuilder("chroot", v, "/bin/sh", "-c", v); // SHELL
    new ProcessBuilder("flock", "/run/lock/a", "-c", "make " + v); // SHELL
    new ProcessBuilder("su", "-s", "/bin/sh", "-c", v, "www"); // SHELL
    new ProcessBuilder("runuser", "-l", "app", "-c", v); // SHELL
    new ProcessBuilder("runuser", "-u", "app", "--", "sh", "-c", v); // SHELL
    new ProcessBuilder("xargs", "-I", "{}", "sh", "-c", "cp {} " + v); // SHELL
    new ProcessBuilder("find", ".", "-exec", "sh", "-c", "cp {} " + v, ";"); // SHELL
    new ProcessBuilder("watch", "-n", "1", "ls", v); // SHELL
    new ProcessBuilder("adb", "-s", v, "shell", "am", "start", v); // SHELL
    new ProcessBuilder("some-sandbox", "job", "/bin/sh", "-c", v); // SHELL
    new ProcessBuilder("docker", "run", "--rm", "-it", "-v", v + ":/w", "--name", v, v, "sh", "-c", v); // SHELL
    new ProcessBuilder("docker", "run", "--entrypoint", "sh", "alpine", "-c", v); // SHELL
    new ProcessBuilder("docker", "run", "--entrypoint=/bin/bash", "debian", "-c", v); // SHELL
    new ProcessBuilder("podman", "container", "exec", "-u", "0", v, "node", "-e", v); // SHELL
    new ProcessBuilder("docker", "compose", "-f", v, "exec", "-T", "db", "sh", "-c", v); // SHELL
    new ProcessBuilder("kubectl", "-n", v, "exec", v, "-c", v, "--", "sh", "-c", v); // SHELL
  }

  void wrappersWithData(String v) {
    new ProcessBuilder("sudo", "-u", v, "systemctl", "restart", v);
    new ProcessBuilder("sudo", "useradd", "-s", "/bin/bash", "-c", v, v);
    new ProcessBuilder("env", "SHELL=/bin/sh", "tool", "-c", v);
    new ProcessBuilder("timeout", v, "grep", "-c", v);
    new ProcessBuilder("taskset", "-c", v, "make");
    new ProcessBuilder("ionice", "-c", v, "make");
    new ProcessBuilder("su", v, "-c", "id");
    new ProcessBuilder("grep", "bash", "-c", v);
    new ProcessBuilder("echo", "sh", "-c", v);
    new ProcessBuilder("docker", "run", "-c", v, "-e", "A=" + v, "alpine", "ls", v);
    new ProcessBuilder("docker", "run", "--name", "sh", "-c", v, "alpine");
    new ProcessBuilder("docker", "exec", v, "wc", "-c", v);
    new ProcessBuilder("kubectl", "exec", v, "-c", v, "--", "cat", v);
    new ProcessBuilder("kubectl", "logs", "sh", "-c", v);
    new ProcessBuilder("psql", "-c", v);
    new ProcessBuilder("gcc", "-c", v);
  }

  void behindUnknownOptions(String v) {
    new ProcessBuilder("env", "--default-signal", "sh", "-c", v); // SHELL
    new ProcessBuilder("env", "--new-switch", "awk", v); // SHELL
    new ProcessBuilder("env", "--new-option", "its-value", "awk", v); // SHELL
    new ProcessBuilder("timeout", "-Q", "its-value", "5", "ssh", "host", v); // SHELL
    new ProcessBuilder("bash", "--new-option", "its-value", "-c", v); // SHELL
    new ProcessBuilder("node", "--new-option", "its-value", "-e", v); // SHELL
    new ProcessBuilder("su", "--new-switch", "-c", v); // SHELL
    new ProcessBuilder("su", "--comm", v); // SHELL
    new ProcessBuilder("docker", "--new-option", "x", "run", "--new-switch", "img", "sh", "-c", v); // SHELL
    new ProcessBuilder("docker", "compose", "run", "--remove-orphans", "db", "sh", "-c", v); // SHELL
    new ProcessBuilder("kubectl", "exec", "--new-switch", "--", "sh", "-c", v); // SHELL
    new ProcessBuilder("find", ".", "-new-switch", "-exec", "sh", "-c", v, ";"); // SHELL
    new ProcessBuilder("bwrap", "--unshare-all", "sh", "-c", v); // SHELL
    new ProcessBuilder("poetry", "run", "python", "-c", v); // SHELL
    new ProcessBuilder("node", "--no-warnings", "server.js", "-p", v);
    new ProcessBuilder("flock", "-n", "lock", "grep", "-c", v);
    new ProcessBuilder("perl", "-i.e", "tool.pl", v);
  }

  void inOptions(String v) {
    new ProcessBuilder("sed", "s/a/" + v + "/", "f"); // SHELL that sed runs
    new ProcessBuilder("sed", "-i", "", v, "f"); // SHELL
    new ProcessBuilder("sed", "-ne", "1p", "f", "--expression=/" + v + "/p"); // SHELL
    new ProcessBuilder("ssh", "-o", "ProxyCommand=nc " + v + " 22", "host"); // SHELL
    new ProcessBuilder("scp", "-oproxycommand nc -X=5 " + v, "a", "host:"); // SHELL
    new ProcessBuilder("rsync", "-ae", "ssh -i " + v, "a", "host:"); // SHELL
    new ProcessBuilder("tar", "xf", "a.tar", "--to-command", "gzip > " + v); // SHELL
    new ProcessBuilder("tar", "-cf", "a.tar", "--checkpoint-action=exec=echo " + v); // SHELL
    new ProcessBuilder("zip", "-T", "-TT", "unzip -P " + v, "a.zip"); // SHELL
    new ProcessBuilder("split", "--filter=gzip > " + v); // SHELL
    new ProcessBuilder("make", "--eval", "all: ; " + v); // SHELL
    new ProcessBuilder("tmux", "new-session", "-d", "-s", "job", "tail " + v); // SHELL
    new ProcessBuilder("docker", "run", "--health-cmd", "curl " + v, "img"); // SHELL
    new ProcessBuilder("git", "submodule", "--quiet", "foreach", "--recursive", "git tag " + v); // SHELL
    new ProcessBuilder("git", "rebase", "-x", "make " + v, "main"); // SHELL
    new ProcessBuilder("git", "bisect", "run", "sh", "-c", v); // SHELL
    new ProcessBuilder("git", "filter-branch", "--tree-filter", "rm " + v); // SHELL
    new ProcessBuilder("git", "fetch", "--upload-pack=" + v, "origin"); // SHELL
    new ProcessBuilder("git", "-c", "core.sshCommand=ssh -i " + v, "fetch"); // SHELL
    new ProcessBuilder("git", "clone", "--config=credential.helper=!echo " + v, "url"); // SHELL
    new ProcessBuilder("git", "config", "--global", "filter." + v + ".clean", "tr " + v); // SHELL
    new ProcessBuilder("hg", "pull", "--config", "hooks.update=make " + v); // SHELL
    new ProcessBuilder("svn", "up", "--config-option", "config:tunnels:ssh=ssh " + v); // SHELL
    new ProcessBuilder("env", "GIT_SSH_COMMAND=ssh -i " + v, "git", "fetch"); // SHELL
  }

  void inOptionsWithData(String v) {
    new ProcessBuilder("sed", "-n", "-i.bak", "1p", v, v);
    new ProcessBuilder("sed", "-f", v, v);
    new ProcessBuilder("ssh", "-o", "User=" + v, "-o", v, "-o", "ProxyCommand=nc %h %p", v);
    new ProcessBuilder("rsync", "-e", "ssh", v, v);
    new ProcessBuilder("git", "submodule", "foreach", "git", "tag", v);
    new ProcessBuilder("git", "-c", "user.name=" + v, "-c", v, "-c", "alias." + v + "=log", "log");
    new ProcessBuilder("git", "config", "user.name", v);
    new ProcessBuilder("git", "config", "--unset", "core.pager");
    new ProcessBuilder("env", "GIT_AUTHOR_NAME=" + v, "editor=" + v, "git", "commit");
  }

  void remote(String v, List<String> options) {
    new ProcessBuilder("ssh", "host", v); // SHELL that ssh runs
    new ProcessBuilder("ssh", "-tt", "-p22", "-i", v, v, "ls", "-l", v); // SHELL
    new ProcessBuilder("ssh", "host", "--", "sh", "-c", "cat \"$1\"", "sh", v); // SHELL
    new ProcessBuilder("sshpass", "-p", v, "ssh", "host", "rm " + v); // SHELL
    new ProcessBuilder("ssh", "-l", v, "-L", v + ":a:1", "-N", v);
    new ProcessBuilder("ssh", v + "@" + v, "-p", v, "df -h");
    List<String> argv = new ArrayList<>(List.of("ssh"));
    argv.addAll(options);
    for (String option : options) {
      argv.add(option);
    }
    argv.add(v);
    argv.add("uptime");
    new ProcessBuilder(argv);
  }

  void everyExecOfFind(String v) {
    new ProcessBuilder("find", ".", "-exec", "rm", "{}", ";", "-exec", "sh", "-c", "ls " + v, ";"); // SHELL
    new ProcessBuilder("find", ".", "-exec", "sudo", "cat", "{}", "+", "-execdir", "bash", "-c", v, ";"); // SHELL
    new ProcessBuilder("find", ".", "-exec", "sh", "-c", "true", ";", "-ok", "perl", "-e", v, ";"); // SHELL
    new ProcessBuilder("find", ".", "-exec", "ssh", "host", "true", ";", "-name", v);
    new ProcessBuilder("find", ".", "-exec", "echo", "sh", "-c", v, ";");
  }
}
