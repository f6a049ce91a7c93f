package dev.safeexec.internal.run.outcome;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.ResourceUse;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * One stage's share of an {@link Outcome}.
 *
 * @param program its name, fit for a message
 * @param exit null while it runs, or if it never started
 * @param accepted whether it exited in a way that does not fail the run
 * @param nanos how long it ran
 * @param merged whether stderr went to stdout
 */
public record StageOutcome(
    String program,
    Charset charset,
    long pid,
    @Nullable Exit exit,
    boolean accepted,
    long nanos,
    Kept stdout,
    Kept stderr,
    boolean merged,
    @Nullable ResourceUse use) {}
