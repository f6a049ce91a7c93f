package dev.safeexec.engine.portable;

import dev.safeexec.engine.BusyFile;
import dev.safeexec.engine.ContextLoader;
import dev.safeexec.engine.Engine;
import dev.safeexec.engine.Errno;
import dev.safeexec.engine.LaunchException;
import dev.safeexec.engine.LaunchException.Kind;
import dev.safeexec.engine.Pollable;
import dev.safeexec.engine.ProcessSpec;
import dev.safeexec.engine.Spawned;
import dev.safeexec.engine.Word;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
  public @Nullable Word inheritedPath() {
    String path = System.getenv("PATH");
    if (path == null) {
      return null;
    }
    return Builders.WINDOWS ? Word.of(path) : Word.of(path.getBytes(Builders.CHARSET));
  }

  @Override
  public boolean fallsBackToShell() {
    return !Builders.WINDOWS;
  }

  @Override
  public boolean polls() {
    return false;
  }

  @Override
  public void poll(@Nullable Pollable[] items, long nanos) {
    throw new UnsupportedOperationException("The JDK's process streams cannot be polled.");
  }

  @Override
  public int prepareToWatch() {
    return 0;
  }

  @Override
  public List<Spawned> start(List<ProcessSpec> stages) throws LaunchException {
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
      throw LaunchException.ofErrno(Errno.EAGAIN);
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
          throw explain(cause, errno).atStage(stage);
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
      return new LaunchException(Kind.REDIRECT_FAILED, "cannot open " + cause.getMessage() + ".");
    }
    return errno != 0
        ? LaunchException.ofErrno(errno)
        : new LaunchException(Kind.OTHER, "the OS reported: " + cause.getMessage());
  }
}
