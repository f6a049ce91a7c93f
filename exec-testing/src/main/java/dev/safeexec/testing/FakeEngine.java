package dev.safeexec.testing;

import dev.safeexec.command.Command;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Readiness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine for one run of one command. It starts no process. */
record FakeEngine(FakePrograms programs, Command command) implements Engine {
  @Override
  public String name() {
    return "fake";
  }

  @Override
  public String reason() {
    return "FakePrograms is open";
  }

  @Override
  public boolean has(Capability capability) {
    return capability != Capability.LINUX_SYSTEM_CALLS
        && capability != Capability.PASSES_DESCRIPTORS
        && capability != Capability.CASELESS_VARIABLES;
  }

  /** The real program need not be installed. */
  @Override
  public Path findProgram(OsString program, Map<String, @Nullable OsString> variables) {
    return Path.of("fake").toAbsolutePath();
  }

  @Override
  public List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException {
    List<Command> commands = command.stages();
    List<FakeCall> calls = new ArrayList<>();
    List<FakeProgram> listings = new ArrayList<>();
    for (ProcessSpec stage : stages) {
      List<String> argv = stage.argv().stream().map(OsString::text).toList();
      listings.add(programs.find(argv));
      calls.add(new FakeCall(argv, commands.get(calls.size())));
    }
    calls.forEach(programs::record);

    List<Script> scripts = listings.stream().map(FakeProgram::nextScript).toList();
    List<@Nullable PassedLimit> passedLimits = new ArrayList<>();
    for (int i = 0; i < stages.size(); i++) {
      Ending ending = scripts.get(i).ending();
      if (ending instanceof Ending.NotFound) {
        String name = calls.get(i).argv().get(0);
        throw LaunchException.programNotFound(name, name.contains("/"), "").atStage(i);
      }
      passedLimits.add(
          ending instanceof Ending.Exceeds exceeds ? exceeds.of(stages.get(i).limits()) : null);
    }

    List<FakeStreams> streams = openStreams(stages, calls);
    List<FakeProcess> processes = new ArrayList<>();
    for (int i = 0; i < stages.size(); i++) {
      processes.add(
          new FakeProcess(
              programs, calls.get(i), scripts.get(i), streams.get(i), passedLimits.get(i)));
    }
    processes.forEach(FakeProcess::begin);
    return List.copyOf(processes);
  }

  private static List<FakeStreams> openStreams(List<ProcessSpec> stages, List<FakeCall> calls)
      throws LaunchException {
    List<FakeStreams> all = new ArrayList<>();
    MemoryPipe stdin = new MemoryPipe(calls.get(0));
    for (int i = 0; i < stages.size(); i++) {
      MemoryPipe stdout = new MemoryPipe(i + 1 < calls.size() ? calls.get(i + 1) : null);
      FakeStreams streams = new FakeStreams(stdin, stdout);
      all.add(streams);
      try {
        streams.open(stages.get(i).streams());
      } catch (IOException e) {
        all.forEach(FakeStreams::abandon);
        throw LaunchException.redirectFailed("cannot open " + e.getMessage() + ".").atStage(i);
      }
      stdin = stdout;
    }
    return all;
  }

  @Override
  public void awaitAny(@Nullable Pollable[] items, long nanos) {
    Readiness.awaitAny(items, nanos);
  }
}
