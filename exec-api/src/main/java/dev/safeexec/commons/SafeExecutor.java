package dev.safeexec.commons;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Command;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.UnaryOperator;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteResultHandler;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.jspecify.annotations.Nullable;

/**
 * A commons-exec executor on safe-exec's engine. Write {@code new SafeExecutor()} or {@code
 * SafeExecutor.builder()} where {@link DefaultExecutor} stood.
 *
 * <p>Stream handlers, watchdogs, exit values, result handlers and process destroyers keep their
 * meaning. The main differences:
 *
 * <ul>
 *   <li>A watchdog, a destroyer or an interrupt ends the child's whole tree, by force after 5 s. An
 *       interrupted thread keeps its flag.
 *   <li>The child ends with the JVM, and has no terminal.
 *   <li>The quotes that {@link CommandLine} puts around an argument do not reach the program.
 *   <li>No shell runs a file without {@code #!}, and a program is sought on the child's PATH.
 * </ul>
 *
 * <p>Each call of {@code execute} uses the settings as they are at that call.
 */
public final class SafeExecutor extends DefaultExecutor {
  private static final Path JVM_DIRECTORY = Path.of(".");

  private final UnaryOperator<Command> customizer;
  private final @Nullable ThreadFactory threadFactory;
  private final boolean daemon;

  private Path directory = JVM_DIRECTORY;

  /** Null accepts any, and none stands for 0. */
  private int @Nullable [] exitValues = {};

  /** Makes an executor that copies output to {@code System.out} and {@code System.err}. */
  public SafeExecutor() {
    this(new Builder());
  }

  @SuppressWarnings("deprecation") // The superclass offers no other constructor.
  private SafeExecutor(Builder builder) {
    customizer = builder.customizer;
    threadFactory = builder.threadFactory;
    daemon = builder.daemon;
    if (builder.directory != null) {
      directory = builder.directory;
    }
    if (builder.streams != null) {
      setStreamHandler(builder.streams);
    }
  }

  /** Returns a builder with the settings of {@link DefaultExecutor#builder}, and two more. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Converts a command line as it is now: variables are substituted, and the quotes that it puts
   * around an argument are left out.
   *
   * @throws ArgumentRejectedException if an argument cannot be passed exactly
   */
  public static Command toCommand(CommandLine line) {
    return Command.of(line.getExecutable(), CommandLines.arguments(line));
  }

  @CanIgnoreReturnValue
  @Override
  public int execute(CommandLine line, @Nullable Map<String, String> environment)
      throws IOException {
    return attempt().execute(line, environment);
  }

  @Override
  public void execute(
      CommandLine line, @Nullable Map<String, String> environment, ExecuteResultHandler handler)
      throws IOException {
    attempt().execute(line, environment, Objects.requireNonNull(handler, "handler"));
  }

  private Attempt attempt() {
    int[] accepted = exitValues;
    Path place = directory.equals(JVM_DIRECTORY) ? null : directory;
    Attempt attempt =
        new Attempt(
            this,
            (line, environment) ->
                customizer.apply(CommandLines.command(line, environment, place, accepted)),
            threadFactory,
            daemon);
    attempt.setExitValues(accepted);
    return attempt;
  }

  @Override
  public void setExitValues(int @Nullable [] values) {
    super.setExitValues(values);
    exitValues = values == null ? null : values.clone();
  }

  @Override
  public File getWorkingDirectory() {
    return directory.toFile();
  }

  @Override
  public Path getWorkingDirectoryPath() {
    return directory;
  }

  /** Sets the working directory. Null stands for the JVM's. */
  @Override
  @SuppressWarnings("deprecation") // Executor's own method is current.
  public void setWorkingDirectory(@Nullable File directory) {
    this.directory = directory == null ? JVM_DIRECTORY : directory.toPath();
  }

  /** Builds a {@link SafeExecutor}. For each inherited setting, null restores the default. */
  public static final class Builder extends DefaultExecutor.Builder<Builder> {
    private UnaryOperator<Command> customizer = UnaryOperator.identity();
    private @Nullable ExecuteStreamHandler streams;
    private @Nullable ThreadFactory threadFactory;
    private @Nullable Path directory;
    private boolean daemon;

    private Builder() {}

    /**
     * Sets a last change to each command before it starts, such as a policy, a listener or another
     * {@code killGrace}. A stream that it redirects looks empty to the stream handler; stdin is
     * always the handler's.
     */
    @CanIgnoreReturnValue
    public Builder setCustomizer(UnaryOperator<Command> customizer) {
      this.customizer = Objects.requireNonNull(customizer, "customizer");
      return this;
    }

    /** Lets the JVM exit during an asynchronous run, as {@code DaemonExecutor} does. */
    @CanIgnoreReturnValue
    public Builder setDaemon(boolean daemon) {
      this.daemon = daemon;
      return this;
    }

    @CanIgnoreReturnValue
    @Override
    public Builder setExecuteStreamHandler(@Nullable ExecuteStreamHandler streams) {
      this.streams = streams;
      return this;
    }

    @CanIgnoreReturnValue
    @Override
    public Builder setThreadFactory(@Nullable ThreadFactory threadFactory) {
      this.threadFactory = threadFactory;
      return this;
    }

    @CanIgnoreReturnValue
    @Override
    public Builder setWorkingDirectory(@Nullable File directory) {
      return setWorkingDirectory(directory == null ? null : directory.toPath());
    }

    @CanIgnoreReturnValue
    @Override
    public Builder setWorkingDirectory(@Nullable Path directory) {
      this.directory = directory;
      return this;
    }

    @Override
    public SafeExecutor get() {
      return new SafeExecutor(this);
    }
  }
}
