package dev.safeexec.engine;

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
 */
public record ProcessSpec(
    Path program,
    List<Word> argv,
    @Nullable Set<String> keptVariables,
    Map<String, @Nullable Word> variables,
    @Nullable Path directory,
    List<Redirect> streams,
    boolean ownSession,
    boolean diesWithJvm) {}
