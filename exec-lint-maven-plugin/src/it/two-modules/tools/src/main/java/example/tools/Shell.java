package example.tools;

import java.io.IOException;

public class Shell {
  public static Process run(String script) throws IOException {
    return new ProcessBuilder("sh", "-c", script).start();
  }
}
