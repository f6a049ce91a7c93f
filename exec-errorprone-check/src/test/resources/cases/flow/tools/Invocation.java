package tools;

import java.io.IOException;
import java.util.*;

/** A command builder of a project's own. */
public class Invocation {
  private final List<String> arguments = new ArrayList<>();

  public Invocation(String program) {
    arguments.add(program);
  }

  public Invocation add(String argument) {
    arguments.add(argument);
    return this;
  }

  public Process start() throws IOException {
    return new ProcessBuilder(arguments).start();
  }
}
