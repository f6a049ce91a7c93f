package tools;

import java.io.IOException;

/** An interface whose implementations are elsewhere. */
public interface Machine {
  void execute(String script) throws IOException;

  void announce(String message) throws IOException;
}
