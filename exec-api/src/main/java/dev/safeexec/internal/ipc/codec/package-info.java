/**
 * The encoding of messages, derived from their declared types. Not exported.
 *
 * <p>Every fork runs this code as it starts, so it uses no lambda, stream or method handle: the
 * first of each costs a new JVM tens of milliseconds.
 */
@NullMarked
package dev.safeexec.internal.ipc.codec;

import org.jspecify.annotations.NullMarked;
