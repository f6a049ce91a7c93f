package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.ContextLoader;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.unix.BusyFile;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.ProgramFile;
import dev.safeexec.internal.os.unix.SpareDescriptors;
import dev.safeexec.internal.os.windows.WindowsCodes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls {@link ProcessBuilder}, and works out from its messages why a start failed. */
final class JdkLauncher {
  /** On macOS and the BSDs. On Linux that number is a deadlock, which no launch reports. */
  private static final int BSD_EAGAIN = 35;

  /** What macOS says of a binary for another processor, or of a damaged one. */
  private static final List<Integer> MACOS_BAD_BINARY = List.of(85, 86, 88);

  private JdkLauncher() {}

  static Process start(ProcessBuilder builder) throws LaunchException {
    for (int attempt = 0; ; attempt++) {
      ClassLoader context = ContextLoader.hide();
      try {
        SpareDescriptors.requireRoomToLaunch(1);
        return builder.start();
      } catch (IOException e) {
        if (!BusyFile.retry(errno(e), attempt)) {
          throw explain(e, Path.of(builder.command().get(0)));
        }
      } finally {
        ContextLoader.restore(context);
      }
    }
  }

  /** Joins the stages by direct pipes, which go on working after the JVM has gone. */
  static List<Process> startPipeline(List<ProcessBuilder> builders) throws LaunchException {
    ClassLoader context = ContextLoader.hide();
    try {
      SpareDescriptors.requireRoomToLaunch(builders.size());
      return ProcessBuilder.startPipeline(builders);
    } catch (IOException e) {
      String message = String.valueOf(e.getMessage());
      int stage = builders.size() - 1;
      while (stage > 0 && !message.contains('"' + builders.get(stage).command().get(0) + '"')) {
        stage--;
      }
      throw explain(e, Path.of(builders.get(stage).command().get(0))).atStage(stage);
    } finally {
      ContextLoader.restore(context);
    }
  }

  static LaunchException explain(IOException e, Path program) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    int errno = errno(e);
    if (cause instanceof FileNotFoundException && errno != Errno.EMFILE) {
      return LaunchException.redirectFailed("cannot open " + cause.getMessage() + ".");
    }
    Matcher windowsError =
        Pattern.compile("CreateProcess error=(\\d{1,5})")
            .matcher(String.valueOf(cause.getMessage()));
    if (windowsError.lookingAt()) {
      return WindowsCodes.launchFailure(Integer.parseInt(windowsError.group(1)));
    }
    LaunchException failure =
        switch (errno) {
          case Errno.ENOENT,
              Errno.E2BIG,
              Errno.ENOEXEC,
              Errno.EAGAIN,
              Errno.ENOMEM,
              Errno.EACCES,
              Errno.ENFILE,
              Errno.EMFILE,
              Errno.ETXTBSY ->
              Errno.launchFailure(errno);
          // Higher numbers differ between systems, so the system's own words are passed on.
          default -> LaunchException.other("the OS reported: " + cause.getMessage());
        };
    return failure.isInterpreterNotFound()
        ? ProgramFile.explainMissingInterpreter(program, failure)
        : failure;
  }

  /**
   * Returns the error's number on Linux, or 0. The JDK gives it in the message only, in a form that
   * depends on the version.
   */
  private static int errno(IOException e) {
    String message = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
    if (message.contains("Too many open files")) {
      return Errno.EMFILE;
    }
    Matcher number = Pattern.compile("error(?:=|: )(\\d{1,4})").matcher(message);
    if (ProcessBuilders.WINDOWS
        || e instanceof FileNotFoundException
        || e.getCause() instanceof FileNotFoundException
        || !number.find()) {
      return 0;
    }
    int errno = Integer.parseInt(number.group(1));
    if (MACOS_BAD_BINARY.contains(errno)) {
      return Errno.ENOEXEC;
    }
    return errno == BSD_EAGAIN ? Errno.EAGAIN : errno;
  }
}
