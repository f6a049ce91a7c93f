package tools;

import java.io.IOException;

public class SshMachine implements Machine {
  @Override
  public void execute(String script) throws IOException {
    new ProcessBuilder("ssh", "builder", script).start(); // SHELL
  }

  @Override
  public void announce(String message) throws IOException {
    execute("wall " + message); // SHELL
  }
}
