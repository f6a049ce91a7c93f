package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts processes with {@code CreateProcessW}, each in a job, and waits on a completion port. */
public final class WindowsEngine implements Engine {

  private final CompletionPort port;

  private WindowsEngine() throws LaunchException {
    Kernel32.bind();
    port = new CompletionPort();
  }

  /**
   * Returns the engine after checking that all it needs is here.
   *
   * @throws IOException if the system lacks something
   * @throws LinkageError if kernel32 cannot be bound
   * @throws LaunchException if handles or memory are short just now
   */
  public static WindowsEngine probe() throws IOException, LaunchException {
    String os = System.getProperty("os.name");
    String version = System.getProperty("os.version");
    String arch = System.getProperty("os.arch");
    // Windows 7 and 8 are versions 6.x, and cannot start a process inside a job.
    if (!os.startsWith("Windows") || version.startsWith("6.") || !arch.endsWith("64")) {
      throw new IOException(
          "it needs a 64-bit JVM on Windows 10 or later, and this is " + os + " on " + arch);
    }
    return new WindowsEngine();
  }

  @Override
  public String name() {
    return "windows";
  }

  @Override
  public String reason() {
    return "job objects and completion ports work here";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case ANY_LOCALE,
          STOPS_ORPHANS,
          DIES_WITH_KILLED_JVM,
          OUTPUT_AFTER_EXIT,
          NO_THREAD_PER_CHILD,
          QUICK_TREES,
          CASELESS_VARIABLES,
          LIMITS ->
          true;
      default -> false;
    };
  }

  @Override
  public Path findProgram(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    return WindowsLookup.find(program, variables);
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    List<WindowsCommandLine> lines = commandLines(stages);
    List<WindowsProcess> begun = new ArrayList<>(stages.size());
    int started = 0;
    try (ChildStreams streams = new ChildStreams()) {
      for (ProcessSpec stage : stages) {
        streams.open(stage.streams(), port);
        JobLimits limits =
            new JobLimits(stage.limits(), ProcessCreation.getsOwnConsole(stage, streams));
        begun.add(new WindowsProcess(port, limits));
        begun.get(started).start(stage, lines.get(started), streams);
        started++;
      }
      return List.copyOf(begun);
    } catch (LaunchException e) {
      throw e.atStage(started);
    } catch (OutOfMemoryError e) {
      int failed = Math.min(started, stages.size() - 1);
      started = 0;
      throw LaunchException.outOfResources("the JVM is out of memory or threads.").atStage(failed);
    } finally {
      // Last stage first, or one could take the death of its producer for the end of its input.
      for (int i = begun.size() - 1; started < stages.size() && i >= 0; i--) {
        begun.get(i).abort();
      }
    }
  }

  /** Refuses what any stage cannot do, before the first one starts. */
  private static List<WindowsCommandLine> commandLines(List<ProcessSpec> stages)
      throws LaunchException {
    List<WindowsCommandLine> lines = new ArrayList<>(stages.size());
    for (ProcessSpec stage : stages) {
      try {
        JobLimits.requireSupported(stage.limits());
        lines.add(WindowsCommandLine.of(stage));
      } catch (LaunchException e) {
        throw e.atStage(lines.size());
      }
    }
    return lines;
  }
}
