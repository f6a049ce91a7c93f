package dev.safeexec.internal.run;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.OsString;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one program. A holder changes only a fresh {@link #copy}, and replaces a
 * collection rather than changing it.
 */
public final class Launch implements Cloneable {
  public List<OsString> argv;
  public List<OsString> secrets = List.of();
  public boolean shell;
  public boolean hasRelativePath;
  public @Nullable Path directory;

  /** The only inherited variables to pass on, or null for all. */
  public @Nullable Set<String> keptVariables;

  /** A null value removes the variable. */
  public Map<String, @Nullable OsString> variables = Map.of();

  // Null stands for the default, which depends on how the command is run.
  public @Nullable Input stdin;
  public @Nullable List<Destination> stdout;
  public @Nullable List<Destination> stderr;
  public boolean mergeStderr;

  public Charset charset = StandardCharsets.UTF_8;
  public long maxBuffer = 1 << 20;
  public long timeout = Times.NEVER;
  public long idleTimeout = Times.NEVER;
  public long killGrace = 5 * Times.SECOND;

  /** Null accepts any. */
  public @Nullable Set<Integer> okExitCodes = Set.of(0);

  public boolean interactive;
  public boolean detached;
  public boolean keepDuringShutdown;

  public Launch(OsString program) {
    argv = List.of(program);
  }

  public Launch copy() {
    try {
      return (Launch) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the program's name, fit for a message. */
  public String program() {
    return MessageText.escape(argv.get(0).text());
  }

  /** Returns {@link #maxBuffer}, or the most that an array holds if that is less. */
  public int bufferLimit() {
    return (int) Math.min(maxBuffer, Integer.MAX_VALUE - (4 << 20));
  }
}
