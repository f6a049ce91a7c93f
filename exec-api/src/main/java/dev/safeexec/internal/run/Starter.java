package dev.safeexec.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.run.start.Engines;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a command from its settings to a {@link Run}. All checks come before any effect. */
public final class Starter {
  private final Engine engine = Engines.current();
  private final Mode mode;
  private final List<Plan> plans = new ArrayList<>();

  /** For stdout and stderr of each stage in turn, the caller's sinks, if there are any. */
  private final List<@Nullable SinkCopier> sinks = new ArrayList<>();

  private SinkCopier.@Nullable Turns turns;

  private Starter(Mode mode) {
    this.mode = mode;
  }

  /**
   * Starts the stages of a pipeline, usually one.
   *
   * @throws IllegalStateException if the settings do not suit the mode
   */
  public static Run start(List<Launch> stages, Mode mode) throws LaunchException {
    Starter starter = new Starter(mode);
    starter.plan(stages);
    Launch first = stages.get(0);
    ByteBuffer preset = preset(first);
    Input.FromStream source =
        first.stdin instanceof Input.FromStream from && starter.plans.get(0).pipes(0) ? from : null;
    if (source != null && source.used().getAndSet(true)) {
      throw new IllegalStateException(
          "This Source.stream was already used, and a stream can be read only once. Make a new source for each run.");
    }
    boolean hooked = !first.detached && !first.keepDuringShutdown && Shutdown.launching();
    Run run = null;
    try {
      run = starter.launch(preset, source);
      return run;
    } finally {
      if (hooked) {
        Shutdown.launched(run);
      }
      if (run == null) {
        starter.undo(source);
      }
    }
  }

  private void plan(List<Launch> stages) throws LaunchException {
    boolean watchOutput = false;
    for (Launch stage : stages) {
      watchOutput |= stage.idleTimeout != Times.NEVER;
      if (mode != Mode.SPAWN && (stage.detached || stage.stdin == Input.Simple.PIPE)) {
        throw new IllegalStateException(
            (stage.detached ? "detached()" : "Source.pipe()")
                + " needs spawn(), not run() or runAsync().");
      }
      if (stage.detached != stages.get(0).detached) {
        throw new IllegalStateException("Call detached() on the whole pipeline, not on one stage.");
      }
    }
    for (Launch stage : stages) {
      int index = plans.size();
      try {
        plans.add(new Plan(stage, index == 0, index == stages.size() - 1, watchOutput, engine));
      } catch (LaunchException e) {
        throw e.atStage(index);
      }
    }
    RedirectedFiles.check(plans, engine);
  }

  private static @Nullable ByteBuffer preset(Launch launch) throws LaunchException {
    if (launch.stdin instanceof Input.Text text) {
      // getBytes is several times as fast as an encoder, but replaces what it cannot encode.
      if (launch.charset.equals(UTF_8) && OsString.unpairedSurrogate(text.text()) < 0) {
        return ByteBuffer.wrap(text.text().getBytes(UTF_8));
      }
      try {
        return launch.charset.newEncoder().encode(CharBuffer.wrap(text.text().toCharArray()));
      } catch (CharacterCodingException e) {
        throw LaunchException.refused(
            "the text for stdin has an unpaired surrogate or a character that "
                + launch.charset
                + " lacks.");
      }
    }
    return launch.stdin instanceof Input.Bytes bytes ? bytes.bytes().duplicate() : null;
  }

  private Run launch(@Nullable ByteBuffer preset, Input.@Nullable FromStream source)
      throws LaunchException {
    List<ProcessSpec> specs = new ArrayList<>(plans.size());
    boolean callerCode = source != null;
    for (Plan plan : plans) {
      specs.add(plan.spec);
      callerCode |= openSinks(plan, 1, plan.stdout);
      callerCode |= openSinks(plan, 2, plan.stderr);
    }
    boolean attended =
        mode == Mode.RUN
            && !callerCode
            && engine.has(Capability.CALLER_WAITS)
            && !Threads.onVirtualThread();
    if (!attended) {
      engine.prepareToWatch();
    }
    List<OsProcess> processes = engine.start(specs);

    Run run = new Run(engine, mode, attended);
    for (int index = 0; index < plans.size(); index++) {
      Plan plan = plans.get(index);
      OsProcess process = processes.get(index);
      run.add(
          new Stage(
              run,
              plan,
              process,
              outlet(run, index, 1, process.stdout(), plan.stdout),
              outlet(run, index, 2, process.stderr(), plan.stderr)));
    }
    WriteEnd stdin = processes.get(0).stdin();
    run.begin(
        stdin == null
            ? null
            : new Inlet(run, stdin, preset, source == null ? null : source.stream()));
    return run;
  }

  private boolean openSinks(Plan plan, int stream, @Nullable List<Destination> destinations)
      throws LaunchException {
    SinkCopier copier = null;
    if (destinations != null && plan.pipes(stream)) {
      turns = turns == null ? new SinkCopier.Turns() : turns;
      copier = SinkCopier.open(destinations, plan.launch, stream, turns);
    }
    sinks.add(copier);
    return copier != null;
  }

  private @Nullable Outlet outlet(
      Run run,
      int stage,
      int stream,
      @Nullable ReadEnd pipe,
      @Nullable List<Destination> destinations) {
    if (pipe == null) {
      return null;
    }
    Outlet.Keep keep;
    boolean live = destinations == null && mode == Mode.SPAWN && stage == plans.size() - 1;
    if (destinations != null) {
      keep =
          destinations.contains(Destination.Simple.CAPTURE) ? Outlet.Keep.ALL : Outlet.Keep.EXCERPT;
    } else {
      keep = live ? Outlet.Keep.EXCERPT : stream == 1 ? Outlet.Keep.ALL : Outlet.Keep.TAIL;
    }
    Outlet outlet =
        new Outlet(
            run, stage, stream == 1 ? "stdout" : "stderr", pipe, plans.get(stage).launch, keep);
    SinkCopier copier = sinks.get(2 * stage + stream - 1);
    if (live || copier != null) {
      outlet.backlog = new Backlog(run, outlet, copier);
    }
    return outlet;
  }

  private void undo(Input.@Nullable FromStream source) {
    if (source != null) {
      source.used().set(false);
    }
    sinks.stream().filter(Objects::nonNull).forEach(SinkCopier::discard);
  }
}
