/**
 * A pool of worker processes. Start at {@link dev.safeexec.pool.WorkerPool}.
 *
 * <h2>How a task reaches a worker</h2>
 *
 * <p>None of this is needed to use a pool. A submitted task waits in the {@code TaskQueue}. Each
 * worker has a {@code TaskDispatcher}, which sends it tasks and reads its answers, and a {@code
 * WorkerDriver}, which decides what thread does that.
 *
 * <p>A worker that slept between short tasks would spend more time waking than working. So tasks
 * are <i>sent ahead</i>, in a way that never strands one and never runs one twice:
 *
 * <ol>
 *   <li>The pool numbers each task that it sends to a worker, and writes that number, the
 *       <i>ticket</i>, into memory that the two share.
 *   <li>The worker takes its tasks in order. It starts one only if it can <i>claim</i> the ticket,
 *       by an atomic exchange, and skips it otherwise.
 *   <li>Each answer that took under 250 µs doubles how many tasks the worker may hold, up to 64. A
 *       slower one halves it. Only inputs of up to 2 KiB with no shared memory go ahead.
 *   <li>If a task runs for 3 ms, if one is cancelled, or if the worker dies or must go, the pool
 *       claims the tickets itself, from the last one backwards. Each task whose ticket it wins has
 *       certainly not started, and returns to the front of the queue.
 *   <li>The first ticket that it loses belongs to a task that has started. The answers to all
 *       earlier ones are then already on their way, so that task alone shares the worker's fate.
 * </ol>
 *
 * <p>A worker may be hostile. Whatever it sends or writes, it can only fail, or answer wrongly, the
 * tasks that it was given, and their time limit still holds.
 */
@NullMarked
package dev.safeexec.pool;

import org.jspecify.annotations.NullMarked;
