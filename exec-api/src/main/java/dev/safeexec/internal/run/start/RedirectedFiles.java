package dev.safeexec.internal.run.start;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the files that streams lead to, before any of them is emptied. */
final class RedirectedFiles {
  private RedirectedFiles() {}

  /** Two descriptors for one file would write over each other, so such streams are merged. */
  static boolean areOne(@Nullable List<Destination> stdout, @Nullable List<Destination> stderr) {
    return stdout != null
        && stderr != null
        && stdout.size() == 1
        && stderr.size() == 1
        && stdout.get(0) instanceof Destination.ToFile out
        && stderr.get(0) instanceof Destination.ToFile err
        && out.append() == err.append()
        && isSame(out.path(), err.path());
  }

  static void check(List<ResolvedStage> stages, Engine engine) throws LaunchException {
    Path input =
        stages.get(0).settings.find(Setting.STDIN) instanceof Input.FromFile file
            ? file.path()
            : null;
    if (input != null) {
      checkPath(input, stages.get(0).settings);
      if (!Files.isReadable(input) || Files.isDirectory(input)) {
        throw cannotOpen(input, Files.exists(input) ? "it is not a readable file" : "no such file");
      }
    }
    List<Destination.ToFile> outputs = new ArrayList<>();
    for (int stage = 0; stage < stages.size(); stage++) {
      ResolvedStage resolved = stages.get(stage);
      try {
        checkOutputs(resolved.stdout, resolved.settings, input, outputs);
        checkOutputs(resolved.merges() ? null : resolved.stderr, resolved.settings, input, outputs);
      } catch (LaunchException e) {
        throw e.atStage(stage);
      }
    }
    if (wouldEmptyAny(outputs)) {
      for (int stage = 0; stage < stages.size(); stage++) {
        try {
          engine.requireRunnable(stages.get(stage).spec.program());
        } catch (LaunchException e) {
          throw e.atStage(stage);
        }
      }
    }
  }

  private static boolean wouldEmptyAny(List<Destination.ToFile> outputs) {
    for (Destination.ToFile output : outputs) {
      if (!output.append() && Files.isRegularFile(output.path())) {
        return true;
      }
    }
    return false;
  }

  private static void checkOutputs(
      @Nullable List<Destination> destinations,
      StageSettings settings,
      @Nullable Path input,
      List<Destination.ToFile> earlier)
      throws LaunchException {
    if (destinations == null) {
      return;
    }
    for (Destination destination : destinations) {
      if (destination instanceof Destination.ToFile file) {
        Path path = file.path();
        checkPath(path, settings);
        Path parent = path.toAbsolutePath().getParent();
        if (parent == null || !Files.isDirectory(parent) || Files.isDirectory(path)) {
          throw cannotOpen(
              path, Files.isDirectory(path) ? "it is a directory" : "its directory does not exist");
        }
        if (input != null && isSame(input, path)) {
          throw LaunchException.refused(
              path
                  + " is both its input and its output, which would destroy it. Write to another file.");
        }
        for (Destination.ToFile other : earlier) {
          if (!(other.append() && file.append()) && isSame(other.path(), path)) {
            throw LaunchException.refused(
                "two streams would write over each other in "
                    + path
                    + ". Use Sink.append for both, or mergeStderr().");
          }
        }
        earlier.add(file);
      }
    }
  }

  private static void checkPath(Path path, StageSettings settings) throws LaunchException {
    if (settings.find(Setting.DIRECTORY) != null && !path.isAbsolute()) {
      throw LaunchException.refused(
          "the relative path of a source or sink is ambiguous together with directory(). Make it absolute, as in directory.resolve(file).toAbsolutePath().");
    }
  }

  /** Devices and FIFOs do not count, since they have no contents to lose. */
  private static boolean isSame(Path a, Path b) {
    try {
      if (Files.exists(a)) {
        return Files.isRegularFile(a) && Files.isSameFile(a, b);
      }
    } catch (IOException oneIsMissing) {
      return false;
    }
    return a.toAbsolutePath().normalize().equals(b.toAbsolutePath().normalize());
  }

  private static LaunchException cannotOpen(Path path, String why) {
    return LaunchException.redirectFailed("cannot open " + path + ": " + why + ".");
  }
}
