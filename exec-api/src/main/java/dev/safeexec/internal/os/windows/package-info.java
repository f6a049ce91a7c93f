/**
 * The windows engine, and Windows' rules for lookup, command lines and exit codes, which the
 * portable engine shares. The rules need no native code.
 *
 * <p>A launch goes as follows. {@code ChildStreams} opens the child's three handles; our end of a
 * pipe is overlapped. {@code Job} makes a job object that kills its members when its last handle
 * closes, as it does when the JVM dies. {@code ProcessCreation} starts the child inside that job,
 * with those handles alone. The pipes and the job report to the one {@code CompletionPort}. When
 * the run is over, the job is told to spare what is left in it, and is closed.
 */
@NullMarked
package dev.safeexec.internal.os.windows;

import org.jspecify.annotations.NullMarked;
