package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.ContextLoader;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.unix.BusyFile;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.ProgramFile;
import dev.safeexec.internal.os.unix.UnixLookup;
import dev.safeexec.internal.os.windows.WindowsLookup;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts processes with {@link ProcessBuilder}. */
public final class PortableEngine implements Engine {
  private final String reason;

  /** Takes the reason why the linux engine is not in use. */
  public PortableEngine(String reason) {
    this.reason = reason;
  }

  @Override
  public String name() {
    return "portable";
  }

  @Override
  public String reason() {
    return reason;
  }

  @Override
  public boolean has(Capability capability) {
    return capability == (Builders.WINDOWS ? Capability.CASELESS_VARIABLES : Capability.UNIX_SHELL);
  }

  @Override
  public Path findProgram(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    if (Builders.WINDOWS) {
      return WindowsLookup.find(program, variables);
    }
    String path = System.getenv("PATH");
    Path found =
        UnixLookup.find(
            program, variables, path == null ? null : OsString.of(path.getBytes(Builders.CHARSET)));
    // The JDK would hand a file of unknown format to a shell.
    ProgramFile.requireRunnable(found);
    return found;
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    List<ProcessBuilder> builders = new ArrayList<>(stages.size());
    for (ProcessSpec stage : stages) {
      try {
        builders.add(Builders.of(stage));
      } catch (LaunchException e) {
        throw e.atStage(builders.size());
      }
    }
    List<PortableProcess> started = new ArrayList<>(stages.size());
    for (Process process : launch(builders)) {
      started.add(new PortableProcess(process, stages.get(started.size())));
    }
    try {
      for (PortableProcess process : started) {
        process.begin();
      }
    } catch (OutOfMemoryError noThreads) {
      Collections.reverse(started); // No stage may take a death for the end of its input.
      started.forEach(PortableProcess::abort);
      throw Errno.launchFailure(Errno.EAGAIN);
    }
    return List.copyOf(started);
  }

  static List<Process> launch(List<ProcessBuilder> builders) throws LaunchException {
    for (int attempt = 0; ; attempt++) {
      ClassLoader context = ContextLoader.hide();
      try {
        Headroom.require(builders.size());
        return builders.size() == 1
            ? List.of(builders.get(0).start())
            : ProcessBuilder.startPipeline(builders);
      } catch (IOException e) {
        int stage = blamed(builders, String.valueOf(e.getMessage()));
        builders.forEach(StrandedPipe::close);
        Throwable cause = e.getCause() == null ? e : e.getCause();
        int errno = errno(String.valueOf(cause.getMessage()));
        // The JDK cannot start a pipeline's builders twice, and earlier stages may have run.
        if (builders.size() > 1 || !BusyFile.retry(errno, attempt)) {
          LaunchException failure = explain(cause, errno).atStage(stage);
          Path program = Path.of(builders.get(stage).command().get(0));
          throw failure.isInterpreterNotFound()
              ? ProgramFile.explainMissingInterpreter(program, failure)
              : failure;
        }
      } finally {
        ContextLoader.restore(context);
      }
    }
  }

  private static int blamed(List<ProcessBuilder> builders, String message) {
    for (int stage = builders.size() - 1; stage > 0; stage--) {
      if (message.contains('"' + builders.get(stage).command().get(0) + '"')) {
        return stage;
      }
    }
    return 0;
  }

  /** The JDK gives it in the message only, in a form that depends on the version. 0 if absent. */
  private static int errno(String message) {
    if (message.contains("Too many open files")) {
      return Errno.EMFILE;
    }
    Matcher number = Pattern.compile("error(?:=|: )(\\d{1,4})").matcher(message);
    return !Builders.WINDOWS && number.find() ? Integer.parseInt(number.group(1)) : 0;
  }

  private static LaunchException explain(Throwable cause, int errno) {
    if (cause instanceof FileNotFoundException && errno != Errno.EMFILE) {
      return LaunchException.redirectFailed("cannot open " + cause.getMessage() + ".");
    }
    return errno != 0
        ? Errno.launchFailure(errno)
        : LaunchException.other("the OS reported: " + cause.getMessage());
  }
}
