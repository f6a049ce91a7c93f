package dev.safeexec.internal.os;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One process, with every decision already made.
 *
 * @param program the absolute path of the file to run
 * @param keptVariables the only inherited variables to pass on, or null for all
 * @param variables variables to set, or to remove where the value is null
 * @param streams stdin, stdout and stderr
 * @param ownSession whether to start a session, where the engine can
 * @param diesWithJvm whether the JVM's death kills it, where the engine can see to that
 * @param terminal if present, the streams are PIPE, PIPE and MERGE, and all lead to a terminal
 * @param allowsLossyArguments on Windows, whether to pass text that a code page may alter
 */
public record ProcessSpec(
    Path program,
    List<OsString> argv,
    @Nullable Set<String> keptVariables,
    Map<String, @Nullable OsString> variables,
    @Nullable Path directory,
    List<Redirect> streams,
    boolean ownSession,
    boolean diesWithJvm,
    @Nullable TerminalSize terminal,
    @Nullable SandboxSpec sandbox,
    @Nullable LimitsSpec limits,
    boolean allowsLossyArguments) {
  /** Describes a program of the library's own, in its own session and with no special setting. */
  public static ProcessSpec plain(Path program, List<OsString> argv, List<Redirect> streams) {
    return new ProcessSpec(
        program, argv, null, Map.of(), null, streams, true, false, null, null, null, false);
  }
}
