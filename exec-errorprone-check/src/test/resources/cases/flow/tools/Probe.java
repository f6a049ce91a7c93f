package tools;

import java.io.IOException;

/** Runs what a subclass supplies. */
public abstract class Probe {
  protected abstract String command();

  public Process run() throws IOException {
    return Runtime.getRuntime().exec(command()); // SPLIT
  }
}
