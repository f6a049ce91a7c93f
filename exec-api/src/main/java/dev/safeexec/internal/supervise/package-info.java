/**
 * Keeps processes of any kind alive, for pools, clusters and services.
 *
 * <p>A {@link dev.safeexec.internal.supervise.Supervisor} has numbered <i>slots</i>. Each slot has
 * a thread, and holds one {@link dev.safeexec.internal.supervise.Member} at a time:
 *
 * <ol>
 *   <li>The thread launches a member, and waits until it is ready.
 *   <li>It waits until the member ends, or until the slot is <i>retired</i>. It then asks the
 *       member to <i>drain</i>: to finish its work and exit before a deadline.
 *   <li>Once the member's whole tree is dead, it launches the next: at once if that end was asked
 *       for, and otherwise after a wait that grows while deaths go on.
 *   <li>A slot that has spent its restart budget <i>gives up</i>, and stays empty.
 * </ol>
 *
 * <p>What ready, drained and dead mean is the member's affair, so nothing here knows of JVMs.
 */
@NullMarked
package dev.safeexec.internal.supervise;

import org.jspecify.annotations.NullMarked;
