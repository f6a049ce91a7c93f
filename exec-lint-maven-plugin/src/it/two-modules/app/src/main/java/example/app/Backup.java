package example.app;

import example.tools.Shell;
import java.io.IOException;

class Backup {
  void archive(String directory, String url) throws IOException {
    Shell.run("tar cf backup.tar " + directory);
    new ProcessBuilder("git", "clone", url).start();
  }

  void launch(String line) {}
}
