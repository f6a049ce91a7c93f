/**
 * The engine built on {@link java.lang.ProcessBuilder}.
 *
 * <p>The JDK's streams block, so threads stand between them and the lifecycle. Each child has one
 * that starts it, reads its first output stream and then waits for its exit, and a second if it has
 * another output stream ({@code ChildThreads}). They fill an {@code OutputPump}, or copy to the
 * next stage of a pipeline ({@code StageCopier}). Input borrows a thread only while there is
 * something to write ({@code InputFeeder}). Each of these tells the lifecycle when to come back
 * through {@code Readiness}.
 */
@NullMarked
package dev.safeexec.internal.os.portable;

import org.jspecify.annotations.NullMarked;
