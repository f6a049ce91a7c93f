package dev.safeexec.internal.run.start;

import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.run.Fifos;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One stage with its defaults filled in and its settings checked. Making one changes nothing. */
final class ResolvedStage {
  private static final List<Destination> INHERIT = List.of(Destination.Simple.INHERIT);

  final StageSettings settings;
  final ProcessSpec spec;

  // Null where the mode's default applies.
  final @Nullable List<Destination> stdout;
  final @Nullable List<Destination> stderr;

  /**
   * Resolves a stage.
   *
   * @param watchOutput whether all output must pass through the JVM, for an idle timeout to see it
   */
  ResolvedStage(
      StageSettings settings, boolean first, boolean last, boolean watchOutput, Engine engine)
      throws LaunchException {
    this.settings = settings;
    stdout = withDefault(settings.find(Setting.STDOUT));
    stderr = withDefault(settings.find(Setting.STDERR));
    requireSupport(engine);
    Path directory = checkedDirectory();
    Map<String, @Nullable OsString> variables = settings.variables();
    Path program = findProgram(engine, variables);
    Set<String> kept = settings.find(Setting.KEPT_VARIABLES);
    if (directory != null
        && !variables.containsKey("PWD")
        && (kept == null || kept.contains("PWD"))) {
      // make and others trust PWD. Shells require it to be free of "." and "..".
      variables.put("PWD", OsString.of(withoutDots(directory)));
    }
    TerminalSize terminal = settings.find(Setting.TERMINAL);
    if (terminal != null && !variables.containsKey("TERM")) {
      // The JVM's own value describes another terminal, and a server has none.
      variables.put("TERM", OsString.of("xterm-256color"));
    }
    boolean merge = settings.get(Setting.MERGE_STDERR) || RedirectedFiles.areOne(stdout, stderr);
    List<Redirect> streams =
        terminal != null
            ? List.of(Redirect.Simple.PIPE, Redirect.Simple.PIPE, Redirect.Simple.MERGE)
            : List.of(
                first ? input() : Redirect.Simple.STAGE,
                last ? output(stdout, watchOutput) : Redirect.Simple.STAGE,
                merge ? Redirect.Simple.MERGE : output(stderr, watchOutput));
    if (settings.get(Setting.DETACHED) && streams.contains(Redirect.Simple.PIPE)) {
      throw new IllegalStateException(
          "A detached command outlives the JVM, so its streams must be files, inherited or discarded, and it cannot have an idleTimeout or a terminal.");
    }
    spec =
        new ProcessSpec(
            program,
            settings.argv(),
            kept,
            variables,
            directory,
            streams,
            !settings.get(Setting.INTERACTIVE),
            !settings.get(Setting.DETACHED),
            terminal,
            settings.find(Setting.SANDBOX),
            settings.find(Setting.LIMITS),
            settings.get(Setting.LOSSY_ARGUMENTS));
  }

  private void requireSupport(Engine engine) throws LaunchException {
    if (settings.get(Setting.SHELL) && !engine.has(Capability.UNIX_SHELL)) {
      throw LaunchException.unsupported(
          "Command.shell needs /bin/sh, which Windows lacks. Run the program directly.");
    }
    require(engine, Setting.TERMINAL, Capability.TERMINALS, "give it a terminal");
    require(engine, Setting.SANDBOX, Capability.SANDBOX, "confine it in a sandbox");
    require(engine, Setting.LIMITS, Capability.LIMITS, "enforce its limits");
  }

  private void require(Engine engine, Setting<?> setting, Capability capability, String what)
      throws LaunchException {
    if (settings.find(setting) != null && !engine.has(capability)) {
      throw LaunchException.unsupported(
          "the "
              + engine.name()
              + " engine cannot "
              + what
              + ". That engine is in use because "
              + engine.reason()
              + ".");
    }
  }

  private Path findProgram(Engine engine, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    OsString program = settings.get(Setting.PROGRAM);
    String name = program.text();
    boolean isPath = name.indexOf('/') >= 0 || name.indexOf(File.separatorChar) >= 0;
    if (isPath && settings.find(Setting.DIRECTORY) != null && !new File(name).isAbsolute()) {
      throw LaunchException.refused(
          "a relative program path is ambiguous together with directory(). Make it absolute, as in repo.resolve(\"gradlew\").toAbsolutePath().");
    }
    return engine.findProgram(program, variables);
  }

  private static Path withoutDots(Path directory) {
    try {
      // Dropping "link/.." would name another directory.
      return directory.normalize().equals(directory) ? directory : directory.toRealPath();
    } catch (IOException gone) {
      return directory;
    }
  }

  private @Nullable List<Destination> withDefault(@Nullable List<Destination> given) {
    if (given != null) {
      return given;
    }
    if (settings.get(Setting.INTERACTIVE)) {
      return INHERIT;
    }
    return settings.get(Setting.DETACHED) ? List.of() : null;
  }

  private @Nullable Path checkedDirectory() throws LaunchException {
    Path directory = settings.find(Setting.DIRECTORY);
    if (directory == null) {
      return null;
    }
    if (settings.get(Setting.HAS_RELATIVE_PATH)) {
      throw LaunchException.refused(
          "a relative Path is ambiguous together with directory(). Make it absolute, as in directory.resolve(file).toAbsolutePath().");
    }
    if (!Files.isDirectory(directory)) {
      throw LaunchException.directoryNotFound(
          "the working directory "
              + directory
              + (Files.exists(directory) ? " is not a directory." : " does not exist."));
    }
    return directory;
  }

  private Redirect input() {
    Input input = settings.find(Setting.STDIN);
    if (input == null) {
      if (Combinations.stopsThroughStdin(settings)) {
        return Redirect.Simple.PIPE;
      }
      return settings.get(Setting.INTERACTIVE)
          ? Redirect.Simple.INHERIT
          : Redirect.Simple.NULL_DEVICE;
    } else if (input == Input.Simple.INHERIT) {
      return Redirect.Simple.INHERIT;
    } else if (input instanceof Input.FromFile file && opensAtOnce(file.path())) {
      return new Redirect.ToFile(file.path(), false);
    } else if (input instanceof Input.FromDescriptor descriptor) {
      return new Redirect.Descriptor(descriptor.number());
    }
    return Redirect.Simple.PIPE;
  }

  /** The child writes straight to a destination wherever the OS can arrange it. */
  private Redirect output(@Nullable List<Destination> destinations, boolean watch) {
    if (destinations == null || destinations.size() > 1 || watch) {
      return Redirect.Simple.PIPE;
    } else if (destinations.isEmpty()) {
      return Redirect.Simple.NULL_DEVICE;
    } else if (destinations.get(0) instanceof Destination.ToFile file && opensAtOnce(file.path())) {
      return new Redirect.ToFile(file.path(), file.append());
    }
    return destinations.get(0) == Destination.Simple.INHERIT
        ? Redirect.Simple.INHERIT
        : Redirect.Simple.PIPE;
  }

  /**
   * A FIFO is opened and copied by a thread of the run, so that a timeout or an interrupt can end
   * the wait for its peer. A detached child cannot depend on such a thread.
   */
  private boolean opensAtOnce(Path file) {
    return settings.get(Setting.DETACHED) || !Fifos.isFifo(file);
  }

  boolean pipes(int stream) {
    return spec.streams().get(stream) == Redirect.Simple.PIPE;
  }

  boolean merges() {
    return spec.streams().get(2) == Redirect.Simple.MERGE;
  }
}
