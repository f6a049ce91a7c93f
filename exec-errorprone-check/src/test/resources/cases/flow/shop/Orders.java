package shop;

import java.io.IOException;
import java.util.*;
import org.codehaus.plexus.util.cli.Commandline;
import tools.*;

/** Callers of everything in {@code tools}. */
class Orders {
  void wrappers(String v, int n) throws IOException {
    Terminal.bash("lp " + v); // SHELL Path: Terminal.bash passes it to bash (Terminal.java:9).
    Terminal.bash("lp -n " + n);
    Terminal.asRoot("chown shop " + v); // SHELL (Terminal.java:13) -> Terminal.bash passes it to bash (Terminal.java:9)
    Terminal.bash(System.getenv("HOOK")); // SHELL
    Terminal.line("lp " + v); // SPLIT
    Terminal.line("lpstat -t");
    Terminal.wipe(v);
    Terminal.hook("lp " + v);
    List.of("a", v).forEach(Local::quietly); // SHELL
    Local.quietly("lp " + v); // SHELL
    @SuppressWarnings("ShellInjection")
    Process trusted = Terminal.bash("lp " + v);
  }

  void argvs(String v, List<String> given) throws IOException {
    Terminal.start("lp", v);
    Terminal.start(given.toArray(new String[0]));
    Terminal.start(("lp " + v).split(" ")); // SPLIT
    Terminal.git("fetch", v); // OPTION
    Terminal.git("add", "--", v);
    Terminal.with("python3", "-c", v); // SHELL
    Terminal.with("wc", "-c", v);
  }

  void splitters(String v, List<String> pages) throws IOException {
    new ProcessBuilder(Tokens.quoted("lp " + v)); // SPLIT Tokens.quoted
    new ProcessBuilder(Tokens.quoted("lpstat -t"));
    Terminal.start(Tokens.byIndex(v)); // SPLIT
    System.out.println(Tokens.quoted(v).size());
    new ProcessBuilder(Tokens.viewer(v, pages));
  }

  void builders(String v, Vcs.Settings settings) throws IOException {
    new Invocation("git").add("clone").add(v).start(); // OPTION git clone
    new Invocation("git").add("clone").add("--").add(v).start();
    new Invocation("sh").add("-c").add("lp " + v).start(); // SHELL
    new Invocation("lp").add(v).start();
    Commandline line = Vcs.begin(settings, "add");
    line.createArg().setValue(v); // OPTION git add
    Vcs.endOptions(line);
    line.createArg().setValue(v);
    List<String> argv = new ArrayList<>();
    Vcs.addShell(argv);
    argv.add(v); // SHELL
    Vcs.refuseDash(v);
    Terminal.git("fetch", v);
  }

  void constants(String v, Scripts.Signal signal, Scripts scripts) throws IOException {
    Terminal.bash(Scripts.JOINED + signal.script() + signal.suffix() + Scripts.quiet("sync") + Scripts.even(3));
    Terminal.bash(Scripts.quiet(v)); // SHELL `v`
    Terminal.bash(Scripts.home()); // SHELL `Scripts.home()`
    Terminal.bash(Scripts.changeable); // SHELL
    Terminal.bash(scripts.overridable()); // SHELL
    List<String> argv = new ArrayList<>(Scripts.LOGIN);
    argv.add(v); // SHELL
  }

  void overrides(String v, Machine machine) throws IOException {
    machine.execute("lp " + v); // SHELL SshMachine.execute passes it to ssh
    machine.execute("lpstat");
    machine.announce("Order ready: " + v);
  }

  void fields(String v) {
    Job job = new Job("lp " + v); // SHELL (JobRunner.java:7)
    new Job("lpstat");
    job.setArguments(List.of("lp", v));
    job.setArguments(Arrays.asList(v.split(" "))); // SPLIT
  }
}
