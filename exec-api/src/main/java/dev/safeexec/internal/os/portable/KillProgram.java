package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.unix.Suspender;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Suspends and resumes through the system's {@code kill} program, where there is one. */
final class KillProgram implements Suspender {
  private static final int PATIENCE_SECONDS = 2;

  /** Not sought on the PATH, which is the application's. */
  private static final @Nullable String PROGRAM =
      Stream.of("/bin/kill", "/usr/bin/kill")
          .filter(path -> !Builders.WINDOWS && new File(path).canExecute())
          .findFirst()
          .orElse(null);

  @Override
  public boolean suspend(List<ProcessHandle> processes) {
    return send("STOP", processes);
  }

  @Override
  public void resume(List<ProcessHandle> processes) {
    send("CONT", processes);
  }

  private static boolean send(String signal, List<ProcessHandle> processes) {
    if (PROGRAM == null) {
      return false;
    }
    List<String> argv = new ArrayList<>(List.of(PROGRAM, "-s", signal));
    processes.forEach(process -> argv.add(Long.toString(process.pid())));
    ProcessBuilder builder =
        new ProcessBuilder(argv)
            .redirectInput(Builders.NULL_DEVICE)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectErrorStream(true);
    try {
      return succeeds(PortableEngine.launch(List.of(builder)).get(0));
    } catch (LaunchException | OutOfMemoryError exhausted) {
      // Stopping has to go on without processes, threads or descriptors to spare.
      return false;
    }
  }

  private static boolean succeeds(Process kill) {
    try {
      return kill.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) && kill.exitValue() == 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      kill.destroyForcibly();
    }
  }
}
