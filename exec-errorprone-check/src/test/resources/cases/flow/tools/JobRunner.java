package tools;

import java.io.IOException;

public class JobRunner {
  public void run(Job job) throws IOException {
    new ProcessBuilder("sh", "-c", job.getScript()).start(); // SHELL
    new ProcessBuilder(job.getArguments()).start();
    new ProcessBuilder(job.optionWords()).start();
  }
}
