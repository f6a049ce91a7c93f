import org.codehaus.plexus.util.cli.Commandline;

/** One builder serves every command. */
class Reused {
  private final Commandline git = new Commandline();

  private void run(String... words) {
    git.setExecutable("git");
    git.clearArgs();
    git.addArguments(words);
  }

  void commit(String message) {
    run("commit", "-m", message);
    run("tag", "-m", message, "latest");
  }

  void checkOut(String branch) {
    run("checkout", branch); // OPTION git checkout
  }
}
