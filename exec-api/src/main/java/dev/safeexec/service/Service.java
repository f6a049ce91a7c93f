package dev.safeexec.service;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.supervise.RestartPolicy;
import dev.safeexec.internal.supervise.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A program that is started again whenever it ends, with whatever exit code. It is thread-safe.
 *
 * <pre>{@code
 * try (Service redis = Service.of(Command.of("redis-server", "--port", "6400"))
 *     .readyOnLine(line -> line.contains("Ready to accept"))
 *     .start()) {
 *   long pid = redis.pid();
 * }
 * }</pre>
 *
 * <p>What the program started ends with it, so it must stay in the foreground. Its command says how
 * it is stopped, by {@code stopBy} and {@code killGrace}. The command's sinks get all its output;
 * with none, only the end is kept, for messages. A service never keeps this JVM alive, and ends
 * with it.
 */
public final class Service implements AutoCloseable {
  private static final int SLOT = 1;

  private final String name;
  private final ServiceState state;
  private final Supervisor<ServiceProcess> supervisor;

  private Service(ServiceSettings settings) {
    name = settings.name();
    state = new ServiceState(settings);
    supervisor = new Supervisor<>(state, state, settings.policy(), settings.clock());
    try {
      supervisor.scale(SLOT, 0);
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
  }

  /**
   * Describes a service that runs this command.
   *
   * @throws IllegalArgumentException if the command is interactive or detached
   */
  public static Builder of(Command command) {
    if (command.isInteractive() || command.isDetached()) {
      throw new IllegalArgumentException(
          "A service reads its program's output and ends with this JVM, so its command can be"
              + " neither interactive() nor detached().");
    }
    return new Builder(command);
  }

  /** Returns the pid of the program's latest launch, which may not be ready, or may have ended. */
  public long pid() {
    return state.pid();
  }

  /** Tells whether the program is ready, and has not been seen to end since. */
  public boolean isReady() {
    return state.isReady();
  }

  /** Returns how often the program has been restarted after ending unasked. */
  public int restarts() {
    return supervisor.restarts();
  }

  /**
   * Waits until the program {@linkplain #isReady is ready}, as after a restart, and returns its
   * pid.
   *
   * @throws ServiceException if time runs out, the restart budget is spent or the service is
   *     closed; also at an interrupt, and the flag is kept. None of these stops the program.
   */
  @CanIgnoreReturnValue
  public long awaitReady(Duration timeout) {
    try {
      return state.awaitReady(Times.nanos(timeout));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException(name + " was not ready when the wait was interrupted.", e);
    }
  }

  /**
   * Waits until the service has been closed, by another thread or by the JVM's shutdown.
   *
   * @throws ServiceException once the restart budget is spent
   */
  public void await() throws InterruptedException {
    state.awaitClosed();
  }

  /**
   * Stops the program, starts it again with a fresh restart budget, and returns once it is ready.
   * It also brings back a service whose budget was spent.
   *
   * @throws ExecException if the program did not get ready, and the service then goes on trying; or
   *     if the service is closed
   */
  public void restart() {
    supervisor.restart(SLOT, 0);
  }

  /**
   * Stops the program for good, and returns once its whole tree is dead. If the program outlasts
   * {@code killGrace} and is killed, its {@link ServiceEvent.Exited} says so. A second call does
   * nothing.
   */
  public void stop() {
    supervisor.close(0);
    state.close();
  }

  /** The same as {@link #stop}: a program finishes its work, or not, when it is asked to stop. */
  @Override
  public void close() {
    stop();
  }

  @Override
  public String toString() {
    return name + " (pid " + pid() + ")";
  }

  /**
   * The settings of a service. A builder is not thread-safe, and may be started more than once.
   *
   * <p>The program is ready once it has met every condition that was added. With none, it is ready
   * as soon as it runs.
   */
  public static final class Builder {
    private final Command command;
    private final List<Predicate<? super String>> readyLines = new ArrayList<>();
    private final List<Integer> readyPorts = new ArrayList<>();
    private final List<Callable<Boolean>> readyChecks = new ArrayList<>();
    private final List<Consumer<? super ServiceEvent>> onEvent = new ArrayList<>();
    private long startNanos = Times.nanos(Duration.ofMinutes(1));
    private @Nullable Callable<Boolean> livenessCheck;
    private long livenessNanos;
    private RestartPolicy policy =
        RestartPolicy.backingOff(Duration.ofMillis(100), Duration.ofSeconds(5));

    private Builder(Command command) {
      this.command = command;
    }

    /** Adds a condition: a line of stdout or stderr, without its line end, passes this test. */
    @CanIgnoreReturnValue
    public Builder readyOnLine(Predicate<? super String> test) {
      readyLines.add(Objects.requireNonNull(test, "test"));
      return this;
    }

    /**
     * Adds a condition: this TCP port of loopback accepts a connection. Another program that was
     * listening there before the launch does not count.
     */
    @CanIgnoreReturnValue
    public Builder readyOnPort(int port) {
      if (port < 1 || port > 0xffff) {
        throw new IllegalArgumentException("A port must be 1 to 65535, not " + port + ".");
      }
      readyPorts.add(port);
      return this;
    }

    /**
     * Adds a condition: this check returns true. It is tried again and again, on another thread,
     * once the lines and ports have come. An exception means "not yet".
     */
    @CanIgnoreReturnValue
    public Builder readyWhen(Callable<Boolean> check) {
      readyChecks.add(Objects.requireNonNull(check, "check"));
      return this;
    }

    /**
     * Sets how long each launch may take to get ready before it is stopped: 1 minute by default.
     */
    @CanIgnoreReturnValue
    public Builder startTimeout(Duration timeout) {
      startNanos = positive("startTimeout", timeout);
      return this;
    }

    /**
     * Runs a check at this interval while the program is ready, and restarts the program after
     * three failures in a row. A check fails if it returns false, throws, or outlasts both the
     * interval and a second; it is then interrupted. There is none by default.
     */
    @CanIgnoreReturnValue
    public Builder livenessCheck(Callable<Boolean> check, Duration interval) {
      livenessNanos = positive("The interval of livenessCheck", interval);
      livenessCheck = Objects.requireNonNull(check, "check");
      return this;
    }

    /**
     * Sets how often within a sliding window the program is restarted. The default is 10 times a
     * minute. The first restart is immediate; if deaths go on, the wait doubles from 0.1 to 5
     * seconds. A spent budget is a {@link ServiceEvent.GaveUp}.
     */
    @CanIgnoreReturnValue
    public Builder restartBudget(int restarts, Duration window) {
      policy = policy.withBudget(restarts, window);
      return this;
    }

    /**
     * Adds a listener. Events come in order on one thread, which nothing but {@link Service#close}
     * and {@link Service#stop} waits for. With no listener, failures are told on {@link
     * System#err}.
     */
    @CanIgnoreReturnValue
    public Builder onEvent(Consumer<? super ServiceEvent> listener) {
      onEvent.add(Objects.requireNonNull(listener, "listener"));
      return this;
    }

    private static long positive(String setting, Duration value) {
      if (value.isNegative() || value.isZero()) {
        throw new IllegalArgumentException(setting + " must be positive, not " + value + ".");
      }
      return Times.nanos(value);
    }

    /**
     * Starts the program, and returns once it is ready. This first launch is not retried.
     *
     * @throws ServiceException with the program's last output, if it ended or was not ready in
     *     time; nothing is then left running
     * @throws dev.safeexec.command.StartException if it could not be started at all
     */
    public Service start() {
      return start(Clock.system());
    }

    Service start(Clock clock) {
      return new Service(
          new ServiceSettings(
              command,
              List.copyOf(readyLines),
              List.copyOf(readyPorts),
              List.copyOf(readyChecks),
              startNanos,
              livenessCheck,
              livenessNanos,
              policy,
              List.copyOf(onEvent),
              clock));
    }
  }
}
