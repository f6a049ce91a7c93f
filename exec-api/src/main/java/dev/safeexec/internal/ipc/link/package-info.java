/**
 * The private connection between a JVM and its fork. Bytes travel through a mapped file with one
 * ring for each direction. Sockets only wake the other side, and tell of its death.
 *
 * <h2>Connecting</h2>
 *
 * The parent makes a directory that only its user can enter, with the file in it. The fork maps the
 * file and connects by one of the {@link dev.safeexec.internal.ipc.link.Route routes}. The parent
 * then deletes the directory, so nobody else can join.
 *
 * <h2>One message</h2>
 *
 * A message is a <em>frame</em>, and travels as one or more <em>chunks</em> of up to a quarter of
 * the ring. The <em>queue</em> is every frame that was sent and not yet taken, whether it lies in
 * the ring or on the reader's heap. <em>Cells</em> are the shared ints in front of a ring.
 *
 * <ol>
 *   <li>The writer waits until the queue has room, by the reader's cells {@code TAKEN_MESSAGES} and
 *       {@code TAKEN_BYTES}.
 *   <li>For each chunk it waits until the ring has room, by the cell {@code READ}, copies the chunk
 *       in, and advances {@code WRITTEN}. The frame now survives the writer's death. If the writer
 *       gives up half-way, the first chunk of its next frame tells the reader to forget the part.
 *   <li>The thread that wants a message copies the chunks out, and advances {@code READ} and the
 *       {@code TAKEN} cells.
 *   <li>The ring is smaller than the queue. A writer that finds it full wakes the other side's link
 *       thread, which <em>spills</em> the frames to the heap.
 * </ol>
 *
 * <h2>Waiting</h2>
 *
 * A waiter spins for a moment. It then sets its {@code ASLEEP} cell, looks once more, and sleeps.
 * The other side reads that cell after each step, and writes a byte to a socket if it is set. Both
 * put a full fence between their write and their read, so one of them always sees the other.
 * Receivers sleep on the data socket. The link thread sleeps on the control socket, so it sees
 * flags and the other side's death however full the queues are.
 *
 * <h2>Trust</h2>
 *
 * The other process can write anything anywhere in the file. Each side therefore keeps its own
 * positions and flags on its heap and only publishes them, reads each header once and checks it,
 * and handles at most one ring's worth of bytes before it looks at its deadline again. A violation
 * is a <em>fault</em>, which ends the link. A sandboxed fork cannot shorten the file: it closes it,
 * and waits until the name is gone, before it runs the user's code.
 *
 * <p>A fork loads these classes before it can do anything, so they avoid lambdas, streams and
 * {@code VarHandle} instances, each of which costs milliseconds in a cold JVM.
 */
@NullMarked
package dev.safeexec.internal.ipc.link;

import org.jspecify.annotations.NullMarked;
