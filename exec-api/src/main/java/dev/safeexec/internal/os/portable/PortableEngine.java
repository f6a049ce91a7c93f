package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Readiness;
import dev.safeexec.internal.os.unix.Errno;
import dev.safeexec.internal.os.unix.ProgramFile;
import dev.safeexec.internal.os.unix.UnixLookup;
import dev.safeexec.internal.os.windows.WindowsLookup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts processes with {@link ProcessBuilder}. */
public final class PortableEngine implements Engine {
  private final String reason;

  /** Takes the reason why no native engine is in use. */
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
    return capability == Capability.CALLER_WAITS
        || capability
            == (ProcessBuilders.WINDOWS ? Capability.CASELESS_VARIABLES : Capability.UNIX_SHELL);
  }

  @Override
  public Path findProgram(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    if (ProcessBuilders.WINDOWS) {
      return WindowsLookup.find(program, variables);
    }
    String path = System.getenv("PATH");
    Path found =
        UnixLookup.find(
            program,
            variables,
            path == null ? null : OsString.of(path.getBytes(ProcessBuilders.CHARSET)));
    // The JDK would hand a file of unknown format to a shell.
    ProgramFile.requireRunnable(found);
    return found;
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    int count = stages.size();
    // The stages of a detached pipeline must not depend on this JVM to copy between them.
    boolean directPipes = count > 1 && !stages.get(0).diesWithJvm();
    List<ProcessBuilder> builders = new ArrayList<>(count);
    List<PortableProcess> processes = new ArrayList<>(count);
    int stage = 0;
    boolean started = false;
    boolean ranShort = false;
    try {
      for (; stage < count; stage++) {
        builders.add(ProcessBuilders.of(stages.get(stage)));
        processes.add(new PortableProcess());
        boolean copies = stage < count - 1 && !directPipes;
        processes.get(stage).prepare(builders.get(stage), stages.get(stage), copies);
      }
      List<OsProcess> result = List.copyOf(processes);
      if (directPipes) {
        List<Process> children = JdkLauncher.startPipeline(builders);
        for (int i = 0; i < count; i++) {
          processes.get(i).started(children.get(i));
        }
      } else {
        for (stage = 0; stage < count; stage++) {
          processes
              .get(stage)
              .launch(builders.get(stage), stage == 0 ? null : processes.get(stage - 1));
        }
      }
      started = true;
      return result;
    } catch (LaunchException e) {
      throw stage < count ? e.atStage(stage) : e;
    } catch (OutOfMemoryError noThreads) {
      ranShort = true;
      throw Errno.launchFailure(Errno.EAGAIN);
    } finally {
      // Last first, so that no stage takes a death for the end of its input.
      for (int i = processes.size() - 1; !started && i >= 0; i--) {
        processes.get(i).abort(ranShort);
      }
    }
  }

  @Override
  public void awaitAny(@Nullable Pollable[] items, long nanos) {
    Readiness.awaitAny(items, nanos);
  }
}
