/**
 * Finds every descendant of a child, without root and without a cgroup.
 *
 * <p>Each child is born with a mark: a number of its own, kept in a resource limit that has no
 * effect. Limits pass through {@code fork}, {@code exec} and {@code setsid}, and {@code prlimit}
 * reads them from outside. {@link dev.safeexec.internal.os.linux.tree.Marker} tells how the mark is
 * set. A census of the process table then gives a tree those that bear its mark, those that share a
 * session with a member, and those whose parent is one. The last two cover programs that reset
 * their limits, as {@code sudo} may.
 */
@NullMarked
package dev.safeexec.internal.os.linux.tree;

import org.jspecify.annotations.NullMarked;
