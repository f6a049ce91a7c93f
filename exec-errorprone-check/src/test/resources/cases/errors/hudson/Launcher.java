package hudson;

import hudson.util.ArgumentListBuilder;
import java.io.File;
import java.io.OutputStream;
import java.util.Map;

/** A stand-in with Jenkins' signatures: its jar is not on Maven Central. */
public interface Launcher {
  ProcStarter launch();

  Object launch(String command, Map<String, String> environment, OutputStream out, Object directory);

  interface ProcStarter {
    ProcStarter cmdAsSingleString(String command);

    ProcStarter cmds(String... args);

    ProcStarter cmds(File program, String... args);

    ProcStarter cmds(ArgumentListBuilder args);
  }
}
