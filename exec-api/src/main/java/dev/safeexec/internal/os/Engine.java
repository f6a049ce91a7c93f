package dev.safeexec.internal.os;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts processes. Its pipes and processes never block, and call back when they are ready; see
 * {@link Pollable}. That fits readiness, as in epoll, and completion, as in a completion port with
 * one read always pending.
 */
public interface Engine {
  /** Returns its name, for people. */
  String name();

  /** Says why this engine is the one in use. */
  String reason();

  /** Tells whether it can do that. */
  boolean has(Capability capability);

  /**
   * Returns the absolute path of the file that a name or path stands for.
   *
   * @param variables the command's changes to the environment, which may include PATH
   */
  Path findProgram(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException;

  /** Refuses a file that {@link #start} is sure to fail on, before an output file is emptied. */
  default void requireRunnable(Path program) throws LaunchException {}

  /**
   * Starts the stages, each one's stdout joined to the next one's stdin. If one fails to start, the
   * others are killed and nothing stays open.
   */
  List<OsProcess> start(List<ProcessSpec> stages) throws LaunchException;

  /** Tells what it can enforce of {@link ProcessSpec#sandbox}. */
  default SandboxAbilities sandboxAbilities() {
    return SandboxAbilities.none(
        "a sandbox needs the linux engine, and this is " + name() + " (" + reason() + ").");
  }

  /** As {@link #start}, for processes that may outlive the calling thread. */
  default List<OsProcess> startUnattended(List<ProcessSpec> stages) throws LaunchException {
    return start(stages);
  }

  /** Acquires what {@link Pollable#watch} is about to need. */
  default void prepareToWatch() throws LaunchException {}

  /**
   * Blocks until an item is ready or the time is up, and sets those that are not ready to null. It
   * ignores null items, and does not notice an interrupt. Needs {@link Capability#CALLER_WAITS}.
   */
  default void awaitAny(@Nullable Pollable[] items, long nanos) throws IOException {
    throw new UnsupportedOperationException("The " + name() + " engine only calls back.");
  }
}
