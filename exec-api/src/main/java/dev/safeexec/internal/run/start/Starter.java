package dev.safeexec.internal.run.start;

import static dev.safeexec.internal.base.Times.NEVER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.RunPlan;
import dev.safeexec.internal.run.SinkCopier;
import dev.safeexec.internal.run.SourceCopier;
import dev.safeexec.internal.run.StagePlan;
import dev.safeexec.internal.run.io.Retention;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.internal.run.stop.ShutdownHook;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Takes a command from its settings to a {@link Run}. All checks come before any effect. */
public final class Starter {
  private final Engine engine;
  private final Mode mode;
  private final List<ResolvedStage> stages = new ArrayList<>(1);
  private final List<SinkCopier> sinks = new ArrayList<>(0);
  private SinkCopier.@Nullable Turns turns;

  private Starter(Engine engine, Mode mode) {
    this.engine = engine;
    this.mode = mode;
  }

  /**
   * Starts the stages of a pipeline, usually one.
   *
   * @throws IllegalStateException if the settings contradict each other or the mode
   */
  public static Run start(List<StageSettings> stages, Mode mode, Engine engine)
      throws LaunchException {
    Combinations.check(stages, mode);
    Starter starter = new Starter(engine, mode);
    starter.resolve(stages);
    StageSettings first = stages.get(0);
    ByteBuffer preset = preset(first, mode);
    AtomicBoolean used =
        first.find(Setting.STDIN) instanceof Input.FromStream from ? from.used() : null;
    if (used != null && used.getAndSet(true)) {
      throw new IllegalStateException(
          "This Source.stream was already used, and a stream can be read only once. Make a new source for each run.");
    }
    boolean hooked = false;
    Run run = null;
    try {
      hooked =
          !first.get(Setting.DETACHED)
              && !first.get(Setting.KEEP_DURING_SHUTDOWN)
              && ShutdownHook.launching();
      run = starter.launch(preset);
      return run;
    } catch (OutOfMemoryError shortage) {
      throw LaunchException.outOfResources(
          "the JVM is out of memory or threads (" + shortage.getMessage() + ").");
    } finally {
      if (hooked) {
        handToHook(run);
      }
      if (run == null) {
        starter.undo(used);
      }
    }
  }

  private static void handToHook(@Nullable Run run) {
    while (true) {
      try {
        ShutdownHook.launched(run);
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  private void resolve(List<StageSettings> all) throws LaunchException {
    boolean watchOutput = false;
    for (StageSettings stage : all) {
      watchOutput |= stage.get(Setting.IDLE_TIMEOUT) != NEVER;
    }
    for (StageSettings stage : all) {
      int index = stages.size();
      try {
        stages.add(
            new ResolvedStage(stage, index == 0, index == all.size() - 1, watchOutput, engine));
      } catch (LaunchException e) {
        throw e.atStage(index);
      }
    }
    RedirectedFiles.check(stages, engine);
  }

  /** Returns the whole input if it is at hand. */
  private static @Nullable ByteBuffer preset(StageSettings stage, Mode mode)
      throws LaunchException {
    Input stdin = stage.find(Setting.STDIN);
    Charset charset = stage.get(Setting.CHARSET);
    if (stdin instanceof Input.Text text) {
      // getBytes is several times as fast as an encoder, but replaces what it cannot encode.
      if (charset.equals(UTF_8) && OsString.unpairedSurrogate(text.text()) < 0) {
        return ByteBuffer.wrap(text.text().getBytes(UTF_8));
      }
      try {
        return charset.newEncoder().encode(CharBuffer.wrap(text.text().toCharArray()));
      } catch (CharacterCodingException e) {
        throw LaunchException.refused(
            "the text for stdin has an unpaired surrogate or a character that "
                + charset
                + " lacks.");
      }
    }
    boolean nobodyTypes =
        stdin == null
            && mode != Mode.SPAWN
            && stage.find(Setting.TERMINAL) != null
            && !Combinations.stopsThroughStdin(stage);
    if (nobodyTypes) {
      return ByteBuffer.allocate(0);
    }
    return stdin instanceof Input.Bytes bytes ? bytes.bytes().duplicate() : null;
  }

  private Run launch(@Nullable ByteBuffer preset) throws LaunchException {
    List<ProcessSpec> specs = new ArrayList<>(stages.size());
    List<StagePlan> plans = new ArrayList<>(stages.size());
    for (ResolvedStage stage : stages) {
      specs.add(stage.spec);
      plans.add(
          new StagePlan(stage.settings, output(stage, true), output(stage, false), stage.merges()));
    }
    StageSettings first = stages.get(0).settings;
    Input stdin = first.find(Setting.STDIN);
    SourceCopier source =
        stages.get(0).pipes(0)
                && (stdin instanceof Input.FromStream || stdin instanceof Input.FromFile)
            ? new SourceCopier(stdin)
            : null;
    boolean attended =
        mode == Mode.RUN
            && source == null
            && sinks.isEmpty()
            && engine.has(Capability.CALLER_WAITS)
            && !Threads.onVirtualThread();
    if (!attended) {
      engine.prepareToWatch();
    }
    Clock clock = first.get(Setting.CLOCK);
    return Run.start(new RunPlan(engine, clock, mode, plans, preset, source, attended), specs);
  }

  /** Decides what becomes of one stream, and opens the files that it is copied to. */
  private StagePlan.Output output(ResolvedStage stage, boolean isStdout) throws LaunchException {
    List<Destination> destinations = isStdout ? stage.stdout : stage.stderr;
    int limit = stage.settings.bufferLimit();
    if (destinations == null) {
      boolean live = mode == Mode.SPAWN && stage == stages.get(stages.size() - 1);
      Retention usual = isStdout ? Retention.all(limit) : new Retention(0, limit, false);
      return new StagePlan.Output(live ? Retention.forMessages(limit) : usual, live, null);
    }
    SinkCopier copier = null;
    if (stage.pipes(isStdout ? 1 : 2)) {
      turns = turns == null ? new SinkCopier.Turns() : turns;
      copier = SinkCopier.open(destinations, stage.settings, isStdout, turns);
    }
    if (copier != null) {
      sinks.add(copier);
    }
    return new StagePlan.Output(retention(destinations, limit), false, copier);
  }

  private static Retention retention(List<Destination> destinations, int limit) {
    if (destinations.contains(Destination.Simple.CAPTURE)) {
      return Retention.all(limit);
    }
    for (Destination destination : destinations) {
      if (destination instanceof Destination.Excerpt excerpt) {
        return new Retention(excerpt.headBytes(), excerpt.tailBytes(), false);
      }
    }
    return Retention.forMessages(limit);
  }

  private void undo(@Nullable AtomicBoolean sourceUsed) {
    if (sourceUsed != null) {
      sourceUsed.set(false);
    }
    for (SinkCopier sink : sinks) {
      sink.discard();
    }
  }
}
