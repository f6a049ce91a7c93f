package dev.safeexec.internal.run;

import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.run.settings.Mode;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a run needs to know, besides its processes.
 *
 * @param preset the bytes for stdin, if they are at hand
 * @param source what feeds stdin from a stream or file, if anything does
 * @param attended whether the calling thread will serve the pipes, so that no other is involved
 */
public record RunPlan(
    Engine engine,
    Clock clock,
    Mode mode,
    List<StagePlan> stages,
    @Nullable ByteBuffer preset,
    @Nullable SourceCopier source,
    boolean attended) {}
