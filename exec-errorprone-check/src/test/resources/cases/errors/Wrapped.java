import java.io.*;

/** A project's own wrappers, declared by annotation and by the flags that the test passes. */
class Wrapped {
  @interface ShellScript {}

  @interface CommandString {}

  interface Shell {
    void run(String label, @ShellScript String script);
  }

  static class Local implements Shell {
    @Override
    public void run(String label, String script) {
      new ProcessBuilder("sh", "-c", "set -e; " + script);
      new ProcessBuilder("sh", "-c", script + label); // SHELL `label`
    }
  }

  static class Remote {
    void run(String host, String script) {
      new ProcessBuilder("ssh", "--", host, script);
    }

    void launch(int tries, String line) throws IOException {
      Runtime.getRuntime().exec(line);
    }

    void launch(String[] argv) {}
  }

  static class Job {
    Job(String script) {}
  }

  static void lines(@dev.safeexec.lint.ShellScript String... lines) {
    new ProcessBuilder("sh", "-c", String.join("\n", lines));
  }

  static void split(@dev.safeexec.lint.CommandString String line) {
    new ProcessBuilder(line.split(" "));
  }

  void callers(String v, Shell shell, Local local, Remote remote) throws IOException {
    shell.run(v, "ls");
    shell.run("a", "ls " + v); // SHELL that Shell.run runs
    local.run("a", v); // SHELL
    Shell lambda = (label, script) -> new ProcessBuilder("sh", "-c", script);
    lines("a", "b");
    lines("a", v); // SHELL
    split("ls -l");
    split("ls " + v); // SPLIT that Wrapped.split cuts
    remote.run(v, "ls");
    remote.run("host", v); // SHELL
    remote.launch(1, v); // SPLIT
    remote.launch(new String[] {"ls", v});
    new Job(v); // SHELL that new Job runs
  }
}
