package example;

import java.io.IOException;

public final class Search {
  public Process count(String pattern) throws IOException {
    return new ProcessBuilder("sh", "-c", "grep " + pattern + " log | wc -l").start();
  }

  public Process size(String directory) throws IOException {
    return Runtime.getRuntime().exec("du -s " + directory);
  }
}
