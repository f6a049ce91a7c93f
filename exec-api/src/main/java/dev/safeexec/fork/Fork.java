package dev.safeexec.fork;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Child;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.base.Times;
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
   * Finishes sending, and waits without a limit for the fork to exit. Its messages stay queued,
   * unless they fill the queue while no other thread reads it; then they are dropped. An interrupt
   * stops the fork.
   *
   * @throws ForkExitException if it failed
   */
  @CanIgnoreReturnValue
  public Result waitFor() {
    jvm.finish(Times.NEVER, false);
    return result();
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
   * @throws ForkException if it had to be stopped before it had received every message
   */
  @Override
  public void close() {
    try {
      boolean exited = jvm.finish(Times.nanos(closeTimeout), true);
      if (reported) {
        return;
      }
      result();
      reported = true;
      int unreceived = jvm.link().unreceived();
      if (!exited && unreceived > 0) {
        throw new ForkException(
            jvm.name()
                + " was stopped by close() with "
                + unreceived
                + " of its messages not received. Raise closeTimeout, call waitFor() to wait"
                + " without a limit, or call stop() to abandon them.");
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
