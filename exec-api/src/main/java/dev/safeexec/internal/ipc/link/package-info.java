/**
 * The private connection between a JVM and its fork: a ring of shared memory in each direction for
 * the bytes, and two Unix sockets for waking the other side and for noticing its death.
 *
 * <p>A fork loads these classes before it can do anything, so they avoid lambdas, streams and
 * {@code VarHandle} instances, each of which costs milliseconds in a cold JVM.
 */
@NullMarked
package dev.safeexec.internal.ipc.link;

import org.jspecify.annotations.NullMarked;
