package dev.safeexec.internal.supervise;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.run.settings.Destination;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** One member's share of some {@link SharedSinks}. Only its slot's thread uses it. */
public final class MemberOutput implements AutoCloseable {
  /** One of each for all members, since writers take turns by locking it. Never closed. */
  private static final OutputStream OWN_STDOUT = new FileOutputStream(FileDescriptor.out);

  private static final OutputStream OWN_STDERR = new FileOutputStream(FileDescriptor.err);

  private final SharedSinks shared;

  /** To be closed from the last to the first. */
  private final List<Closeable> open = new ArrayList<>();

  MemberOutput(SharedSinks shared) {
    this.shared = shared;
  }

  /** Returns a sink that passes whole lines to a shared stream, each after the prefix. */
  public Sink wholeLines(String prefix, OutputStream target) {
    WholeLines lines = new WholeLines(prefix, target);
    open.add(lines);
    return Sink.stream(lines);
  }

  /** Returns the command with its sinks made fit for sharing. */
  public Command redirect(Command command) {
    Command changed = command;
    if (command.stdout().isPresent()) {
      changed = changed.stdout(redirect(command.stdout().get(), OWN_STDOUT));
    }
    if (command.stderr().isPresent() && !command.mergesStderr()) {
      changed = changed.stderr(redirect(command.stderr().get(), OWN_STDERR));
    }
    return changed;
  }

  private Sink redirect(Sink sink, OutputStream inherited) {
    return Sink.tee(
        CommandInternals.destinations(sink).stream()
            .map(destination -> redirect(destination, inherited))
            .toArray(Sink[]::new));
  }

  private Sink redirect(Destination destination, OutputStream inherited) {
    if (destination instanceof Destination.ToFile file) {
      return redirect(file);
    }
    if (destination instanceof Destination.ToStream to) {
      boolean asItIs = !shared.concurrent || to.stream() instanceof WholeLines;
      return asItIs ? Sink.stream(to.stream()) : wholeLines("", to.stream());
    }
    if (destination instanceof Destination.ToLines to) {
      return Sink.lines(line -> {
        synchronized (to.consumer()) {
          to.consumer().accept(line);
        }
      });
    }
    if (destination == Destination.Simple.INHERIT) {
      return shared.concurrent ? wholeLines("", inherited) : Sink.inherit();
    }
    // Nobody sees a member's result but for its tail, and a capture would stop it once full.
    return Sink.discard();
  }

  private Sink redirect(Destination.ToFile file) {
    try {
      if (!file.append()) {
        shared.emptyOnce(file.path());
      }
      if (!shared.concurrent) {
        return Sink.append(file.path());
      }
      // The system keeps each single write to the end of a file in one piece.
      OutputStream stream = new FileOutputStream(file.path().toFile(), true);
      open.add(stream);
      return wholeLines("", stream);
    } catch (IOException e) {
      throw new UncheckedIOException("its output cannot go to " + e.getMessage(), e);
    }
  }

  /** Passes on the unfinished last lines of a dead member. It is safe to repeat. */
  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.get(open.size() - 1).close();
      } catch (IOException | RuntimeException e) {
        Threads.report(e);
      }
      open.remove(open.size() - 1);
    }
  }
}
