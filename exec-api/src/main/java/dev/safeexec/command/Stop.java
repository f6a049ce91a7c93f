package dev.safeexec.command;

import dev.safeexec.internal.run.settings.StopRequest;
import org.jspecify.annotations.Nullable;

/** A program's own way of being asked to end, for {@link Command#stopBy(Stop)}. */
public final class Stop {
  final StopRequest request;

  Stop(StopRequest request) {
    this.request = request;
  }

  /** A signal to the child alone. Where the engine cannot send it, the usual stop is made. */
  public static Stop signal(Signal signal) {
    return new Stop(new StopRequest.BySignal(signal.name()));
  }

  /**
   * Text for stdin, with no line end added. stdin must be unset, and is then a pipe that stays
   * open, or be {@link Source#pipe}.
   */
  public static Stop input(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("Stop.input needs text. For none, use Stop.endOfInput().");
    }
    return new Stop(new StopRequest.ByInput(text));
  }

  /** The end of stdin. If stdin is unset, it is a pipe that stays open until then. */
  public static Stop endOfInput() {
    return new Stop(new StopRequest.ByEndOfInput());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Stop stop && request.equals(stop.request);
  }

  @Override
  public int hashCode() {
    return request.hashCode();
  }

  /** Names the kind of request, but no text. */
  @Override
  public String toString() {
    if (request instanceof StopRequest.BySignal signal) {
      return "Stop[SIG" + signal.name() + "]";
    }
    return request instanceof StopRequest.ByInput ? "Stop[input]" : "Stop[end of input]";
  }
}
