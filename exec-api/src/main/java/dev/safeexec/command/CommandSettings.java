package dev.safeexec.command;

import static dev.safeexec.internal.base.Times.NEVER;

import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.Policy;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a {@link Command} says, for tests and for code that wraps commands. For a pipeline it has
 * the first stage's stdin and the last stage's other settings; {@link Command#stages} gives the
 * rest.
 */
public abstract sealed class CommandSettings permits Command {
  /** Never empty. */
  final List<CommandStage> stages;

  CommandSettings(List<CommandStage> stages) {
    this.stages = stages;
  }

  final CommandStage last() {
    return stages.get(stages.size() - 1);
  }

  private <T> T get(Setting<T> setting) {
    return last().settings().get(setting);
  }

  private <T> Optional<T> find(Setting<T> setting) {
    return Optional.ofNullable(last().settings().find(setting));
  }

  private Optional<Duration> limit(Setting<Long> setting) {
    return Optional.of(get(setting)).filter(nanos -> nanos != NEVER).map(Duration::ofNanos);
  }

  /** Returns the program and its arguments, secrets included. */
  public final List<String> argv() {
    return CommandStage.argv(last().settings());
  }

  /** Returns the working directory, if one is set. */
  public final Optional<Path> directory() {
    return find(Setting.DIRECTORY);
  }

  /** Returns the variables that the command sets, secrets included, and not the inherited ones. */
  public final Map<String, String> env() {
    return CommandStage.environment(last().settings());
  }

  /** Returns the names that {@link Command#withoutEnv} has removed. */
  public final Set<String> removedEnv() {
    Set<String> names = new HashSet<>(last().settings().variables().keySet());
    names.removeAll(env().keySet());
    return Set.copyOf(names);
  }

  /** Returns the only variables to inherit, if {@link Command#cleanEnv} was called. */
  public final Optional<Set<String>> keptEnv() {
    return find(Setting.KEPT_VARIABLES).map(Set::copyOf);
  }

  /** Returns the source of stdin, if one is set. */
  public final Optional<Source> stdin() {
    return Optional.ofNullable(stages.get(0).settings().find(Setting.STDIN)).map(Source::new);
  }

  /** Returns the sink of stdout, if one is set. */
  public final Optional<Sink> stdout() {
    return find(Setting.STDOUT).map(Sink::new);
  }

  /** Returns the sink of stderr, if one is set. */
  public final Optional<Sink> stderr() {
    return find(Setting.STDERR).map(Sink::new);
  }

  /** Tells whether {@link Command#mergeStderr} is in force. */
  public final boolean mergesStderr() {
    return get(Setting.MERGE_STDERR);
  }

  /** Returns the charset of text on the three streams. */
  public final Charset charset() {
    return get(Setting.CHARSET);
  }

  /** Returns the limit for each stream, in bytes. */
  public final long maxBuffer() {
    return get(Setting.MAX_BUFFER);
  }

  /** Returns the timeout, if there is one. */
  public final Optional<Duration> timeout() {
    return limit(Setting.TIMEOUT);
  }

  /** Returns the idle timeout, if there is one. */
  public final Optional<Duration> idleTimeout() {
    return limit(Setting.IDLE_TIMEOUT);
  }

  /** Returns the time between the request to end and SIGKILL. */
  public final Duration killGrace() {
    return Duration.ofNanos(get(Setting.KILL_GRACE));
  }

  /** Returns the request that replaces the first SIGTERM, if there is one. */
  public final Optional<Stop> stopBy() {
    return find(Setting.STOP_REQUEST).map(Stop::new);
  }

  /** Returns what {@link Command#leftovers(Leftovers)} has set. */
  public final Optional<Leftovers> leftovers() {
    return find(Setting.LEFTOVERS).flatMap(Leftovers::of);
  }

  /** Tells whether a child that exits with this code has succeeded. */
  public final boolean acceptsExitCode(int code) {
    return get(Setting.OK_EXIT_CODES).isEmpty() || get(Setting.OK_EXIT_CODES).contains(code);
  }

  /** Returns the sandboxes, in the order in which they were added. */
  public final List<Sandbox> sandboxes() {
    return last().sandboxes();
  }

  /** Returns the limits on resources, if there are any. */
  public final Optional<Limits> limits() {
    return Optional.ofNullable(last().limits());
  }

  /** Returns the policies, in the order in which they were added. */
  public final List<Policy> policies() {
    return last().policies();
  }

  /** Returns the label for events, which is empty by default. */
  public final String label() {
    return get(Setting.LABEL);
  }

  /** Tells whether the child gets a pseudo-terminal. */
  public final boolean hasTerminal() {
    return find(Setting.TERMINAL).isPresent();
  }

  /** Tells whether the child uses the JVM's terminal. */
  public final boolean isInteractive() {
    return get(Setting.INTERACTIVE);
  }

  /** Tells whether the child outlives the JVM. */
  public final boolean isDetached() {
    return get(Setting.DETACHED);
  }

  /** Tells whether the child is spared while the JVM shuts down. */
  public final boolean keepsDuringShutdown() {
    return get(Setting.KEEP_DURING_SHUTDOWN);
  }
}
