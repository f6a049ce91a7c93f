/**
 * Starting another JVM, and seeing it out.
 *
 * <p>{@link dev.safeexec.internal.ipc.jvm.LaunchSequence} works out the command, leaves the options
 * and the handshake in a private directory, and starts {@code java}. There {@link
 * dev.safeexec.internal.ipc.jvm.ForkedMain} reads the handshake, connects, checks the message
 * types, and runs an {@link dev.safeexec.internal.ipc.jvm.EntryPoint}, which raises {@code READY}.
 * The parent holds a {@link dev.safeexec.internal.ipc.jvm.ForkedJvm} from then on.
 */
@NullMarked
package dev.safeexec.internal.ipc.jvm;

import org.jspecify.annotations.NullMarked;
