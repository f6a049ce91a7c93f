package dev.safeexec.internal.os.unix;

import dev.safeexec.internal.base.ContextLoader;
import java.io.IOException;
import java.util.List;

/** Starts a program of the system for the library's own use. */
public final class HelperProgram {
  private HelperProgram() {}

  /** Starts it with no variables, pipes for stdin and stdout, and its stderr discarded. */
  public static Process start(List<String> argv) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    SpareDescriptors.requireRoomToLaunch(1);
    ClassLoader context = ContextLoader.hide();
    try {
      return builder.start();
    } catch (OutOfMemoryError noThread) {
      throw new IOException("no thread could be started to wait for " + argv.get(0), noThread);
    } finally {
      ContextLoader.restore(context);
    }
  }
}
