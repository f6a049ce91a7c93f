package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.InheritedDescriptor;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stage with its defaults filled in and its settings checked. Making one changes nothing. */
final class Plan {
  private static final List<Destination> INHERIT = List.of(Destination.Simple.INHERIT);

  final Launch launch;
  final ProcessSpec spec;

  // Null where the mode's default applies.
  final @Nullable List<Destination> stdout;
  final @Nullable List<Destination> stderr;

  /**
   * Plans a stage.
   *
   * @param watchOutput whether all output must pass through the JVM, for an idle timeout to see it
   */
  Plan(Launch launch, boolean first, boolean last, boolean watchOutput, Engine engine)
      throws LaunchException {
    this.launch = launch;
    stdout = withDefault(launch.stdout);
    stderr = withDefault(launch.stderr);
    if (launch.shell && !engine.has(Capability.UNIX_SHELL)) {
      throw LaunchException.unsupported(
          "Command.shell needs /bin/sh, which Windows lacks. Run the program directly.");
    }
    Path directory = checkedDirectory();
    Path program = Lookup.find(launch, engine);

    boolean merge = launch.mergeStderr || RedirectedFiles.areOne(stdout, stderr);
    List<Redirect> streams =
        List.of(
            first ? input() : Redirect.Simple.STAGE,
            last ? output(stdout, watchOutput) : Redirect.Simple.STAGE,
            merge ? Redirect.Simple.MERGE : output(stderr, watchOutput));
    if (launch.detached && streams.contains(Redirect.Simple.PIPE)) {
      throw new IllegalStateException(
          "A detached command outlives the JVM, so its streams must be files, inherited or discarded, and it cannot have an idleTimeout.");
    }
    spec =
        new ProcessSpec(
            program,
            launch.argv,
            launch.keptVariables,
            launch.variables,
            directory,
            streams,
            !launch.interactive,
            !launch.detached,
            null,
            null,
            null,
            false);
  }

  private @Nullable List<Destination> withDefault(@Nullable List<Destination> given) {
    if (given != null) {
      return given;
    }
    return launch.interactive ? INHERIT : launch.detached ? List.of() : null;
  }

  private @Nullable Path checkedDirectory() throws LaunchException {
    Path directory = launch.directory;
    if (directory == null) {
      return null;
    }
    if (launch.hasRelativePath) {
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
    Input input = launch.stdin;
    if (input == null) {
      return launch.interactive ? Redirect.Simple.INHERIT : Redirect.Simple.NULL_DEVICE;
    } else if (input == Input.Simple.INHERIT) {
      return Redirect.Simple.INHERIT;
    } else if (input instanceof Input.FromFile file) {
      return new Redirect.ToFile(file.path(), false);
    } else if (input instanceof Input.FromStream from
        && from.stream() instanceof InheritedDescriptor descriptor) {
      return new Redirect.Descriptor(descriptor.number());
    }
    return Redirect.Simple.PIPE;
  }

  /** The child writes straight to a destination wherever the OS can arrange it. */
  private static Redirect output(@Nullable List<Destination> destinations, boolean watch) {
    if (destinations == null || destinations.size() > 1 || watch) {
      return Redirect.Simple.PIPE;
    } else if (destinations.isEmpty()) {
      return Redirect.Simple.NULL_DEVICE;
    } else if (destinations.get(0) instanceof Destination.ToFile file) {
      return new Redirect.ToFile(file.path(), file.append());
    }
    return destinations.get(0) == Destination.Simple.INHERIT
        ? Redirect.Simple.INHERIT
        : Redirect.Simple.PIPE;
  }

  boolean pipes(int stream) {
    return spec.streams().get(stream) == Redirect.Simple.PIPE;
  }

  boolean merges() {
    return spec.streams().get(2) == Redirect.Simple.MERGE;
  }
}
