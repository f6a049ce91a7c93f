package dev.safeexec.engine;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts processes and waits on them. */
public interface Engine {
  /** Returns {@code linux} or {@code portable}. */
  String name();

  /** Says why this engine is the one in use. */
  String reason();

  /** Returns the JVM's own PATH, if it has one. */
  @Nullable Word inheritedPath();

  /** Tells whether {@link #start} would hand a file of unknown format to a shell. */
  boolean fallsBackToShell();

  /** Tells whether a platform thread can do its own waiting, through {@link #poll}. */
  boolean polls();

  /**
   * Starts the stages, each one's stdout joined to the next one's stdin. If one fails to start, the
   * others are killed and nothing stays open.
   */
  List<Spawned> start(List<ProcessSpec> stages) throws LaunchException;

  /** Acquires what {@link Pollable#watch} is about to need. Returns 0, or an errno. */
  int prepareToWatch();

  /**
   * Blocks until an item is ready or the time is up, and sets those that are not ready to null. It
   * ignores null items, and does not notice an interrupt.
   */
  void poll(@Nullable Pollable[] items, long nanos) throws IOException;
}
