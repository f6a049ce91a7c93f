package dev.safeexec.fork;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Child;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.ExitWait;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.Flag;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running JVM and the channel to it. It is thread-safe.
 *
 * <pre>{@code
 * try (Fork<Order, Report> agent = Fork.of(Agent.class).heap(256 << 20).start()) {
 *   agent.send(order);
 *   Report report = agent.receive();
 * }
 * }</pre>
 *
 * <p>A fork dies with this JVM, even when this JVM is killed, and never keeps it alive.
 *
 * @param <I> the messages that the fork receives
 * @param <O> the messages that the fork sends
 */
public final class Fork<I extends @Nullable Object, O extends @Nullable Object>
    implements Channel<O, I>, AutoCloseable {
  private final ForkedJvm jvm;
  private final TypedChannel<O, I> channel;
  private final Duration closeTimeout;

  /** Whether the caller has been told of the fork's end, so that {@link #close} need not. */
  private volatile boolean reported;

  private Fork(ForkedJvm jvm, UserClass program, Duration closeTimeout) {
    this.jvm = jvm;
    this.closeTimeout = closeTimeout;
    this.channel =
        new TypedChannel<O, I>(jvm.endpoint(), program.output(), program.input(), jvm.name()) {
          @Override
          protected void checkEnd() {
            if (jvm.link().gone() || jvm.link().fault() != null) {
              result();
            }
          }
        };
  }

  /**
   * Describes a fork that runs this class.
   *
   * @throws IllegalArgumentException if the class cannot be created, or if a message type is not
   *     supported; the text names the field
   */
  public static <I extends @Nullable Object, O extends @Nullable Object> Builder<I, O> of(
      Class<? extends ForkMain<I, O>> type) {
    return new Builder<>(UserClass.of(type, ForkMain.class, new ForkTypes()));
  }

  @Override
  public void send(I message) {
    channel.send(message);
  }

  @Override
  public O receive() {
    return channel.receive();
  }

  @Override
  public O receive(Duration timeout) {
    return channel.receive(timeout);
  }

  @Override
  public Stream<O> messages() {
    return channel.messages();
  }

  @Override
  public List<String> args() {
    return channel.args();
  }

  /** Returns the process, for its pid, signals and exit. */
  public Child child() {
    return jvm.child();
  }

  /** Ends the fork's {@link Channel#messages} after those already sent. Replies still arrive. */
  public void finishSending() {
    jvm.link().raise(Flag.FINISHED);
  }

  /**
   * Finishes sending, and waits without a limit for the fork to exit. Its messages can be received
   * afterwards: while nobody receives, as many bytes again as {@link Builder#maxQueuedBytes} are
   * kept.
   *
   * @throws ForkExitException if it failed
   * @throws ForkException if it sent more than that. It is then still running and nothing is lost,
   *     so receive and wait again. Also if the thread is interrupted, which stops the fork.
   */
  @CanIgnoreReturnValue
  public Result waitFor() {
    ExitWait.Outcome outcome = jvm.finish(new ExitWait(Times.NEVER, false, false));
    if (outcome == ExitWait.Outcome.HELD_UP) {
      throw new ForkException(
          jvm.name()
              + " cannot exit: it is waiting to send, and nobody receives. Call finishSending() and take its messages() before waitFor(), or raise maxQueuedBytes.");
    }
    if (outcome == ExitWait.Outcome.INTERRUPTED) {
      reported = true;
      throw new ForkException(
          "Interrupted while waiting for " + jvm.name() + " to exit, which was stopped.",
          new InterruptedException());
    }
    Result result = result();
    reported = true;
    return result;
  }

  /**
   * Stops the fork and all that it started, whatever it is doing, and returns once they are dead.
   */
  public void stop() {
    reported = true;
    jvm.stop();
  }

  /**
   * Finishes sending and waits for the fork to exit, as {@link #waitFor} does, but stops one that
   * for {@link Builder#closeTimeout} neither exits nor takes a message. On an interrupted thread it
   * stops the fork at once. A second call does nothing.
   *
   * @throws ForkExitException if the fork failed, and no call has said so yet
   * @throws ForkException if it had to be stopped, other than by an interrupt once it had received
   *     every message; or if it sent more than {@link #waitFor} would keep, so that messages were
   *     dropped
   */
  @Override
  public void close() {
    close(new ExitWait(Times.nanos(closeTimeout), true, true), "Raise closeTimeout");
  }

  /**
   * Closes as {@link #close()} does, but stops a fork that has not exited within this time in all.
   */
  public void close(Duration limit) {
    close(new ExitWait(Times.nanos(limit), false, true), "Give it longer");
  }

  private void close(ExitWait wait, String remedy) {
    try {
      ExitWait.Outcome outcome = jvm.finish(wait);
      if (reported) {
        return;
      }
      result();
      reported = true;
      int unreceived = outcome == ExitWait.Outcome.EXITED ? 0 : jvm.link().unreceived();
      if (outcome == ExitWait.Outcome.TIMED_OUT || unreceived > 0) {
        throw new ForkException(
            jvm.name()
                + " was stopped by close() "
                + (unreceived > 0
                    ? "with " + unreceived + " of its messages not received. "
                    : "while it was still at work. ")
                + remedy
                + ", call waitFor() to wait without a limit, or call stop() to abandon the work.");
      }
      if (wait.dropped() > 0) {
        throw new ForkException(
            jvm.name()
                + " has finished, but close() dropped "
                + wait.dropped()
                + " of its messages, since nobody received them and they held it up. Take its messages() first, or raise maxQueuedBytes.");
      }
    } finally {
      jvm.endpoint().releaseUnlessRead();
    }
  }

  @Override
  public String toString() {
    return jvm.name();
  }

  private Result result() {
    ForkedJvm.Exit exit = jvm.awaitExit();
    if (exit.failed()) {
      reported = true;
      // A timeout or a limit set on the command is reported as it is for any child.
      throw exit.cause() instanceof RunException stopped && !(stopped instanceof ExitException)
          ? stopped
          : jvm.failure("");
    }
    return exit.result();
  }

  /**
   * The settings of a fork.
   *
   * @param <I> the messages that the fork receives
   * @param <O> the messages that the fork sends
   */
  public static final class Builder<I extends @Nullable Object, O extends @Nullable Object>
      extends ForkSettings<Builder<I, O>> {
    private final UserClass program;
    private Duration closeTimeout = Duration.ofSeconds(5);

    private Builder(UserClass program) {
      this.program = program;
    }

    /** Sets how long {@link Fork#close} waits for a sign of progress. The default is 5 s. */
    @CanIgnoreReturnValue
    public Builder<I, O> closeTimeout(Duration timeout) {
      closeTimeout = positive("closeTimeout", timeout);
      return this;
    }

    /**
     * Starts the JVM, and returns once it has checked the message types and created the class.
     *
     * @throws ForkException if it did not get that far; nothing is then left running
     * @throws dev.safeexec.command.StartException if {@code java} could not be started
     */
    public Fork<I, O> start() {
      ForkedJvm jvm =
          ForkedJvm.launch(new JvmSpec("Fork", ForkEntry.class, List.of(program), snapshot()));
      jvm.awaitReady();
      return new Fork<>(jvm, program, closeTimeout);
    }
  }
}
