package twin;

import java.io.IOException;

/** The conversion of the convert sample, written the dangerous way. Only a test compiles it. */
public final class ShellTwin {
  public static void main(String[] args) throws IOException, InterruptedException {
    String imageMagick = args[0];
    String name = args[1];
    String script = imageMagick + " png:- -thumbnail 128x128 png:- < " + name;
    new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor();
  }
}
