package tools;

import java.util.*;

/** Cuts each of the options that its subclasses gather. */
public abstract class Build {
  protected List<String> extraArgs = new ArrayList<>();

  public void run() {
    List<String> argv = new ArrayList<>(List.of("cc"));
    for (String option : extraArgs) {
      argv.addAll(Arrays.asList(option.split(" "))); // SPLIT
    }
    new ProcessBuilder(argv);
  }
}
