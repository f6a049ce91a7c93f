/**
 * Sandboxes and limits on Linux.
 *
 * <p>Landlock, seccomp, no_new_privs and capabilities belong to a thread, and a child inherits
 * them. So a throwaway thread restricts itself and calls {@code posix_spawn}. That alone would be
 * unsafe: while the thread lives it shares the child's Landlock domain, and through it the child
 * could read the JVM's memory. The program must therefore not run until the thread is gone:
 *
 * <ol>
 *   <li>The child opens the only write end of a pipe, close-on-exec.
 *   <li>Its last file action is a <em>gate</em>, where it waits, and where the caller learns its
 *       pid.
 *   <li>The caller sets its limits, has the pipe send it SIGSTOP on closing, and opens the gate.
 *   <li>Exec closes the pipe, so the program stops before its first instruction.
 *   <li>The caller waits until the kernel no longer knows the thread, and sends SIGCONT.
 * </ol>
 *
 * <p>Landlock confines files, TCP ports, signals and other processes' memory. The seccomp filter
 * refuses what Landlock leaves. Calls that the filter cannot judge from their registers, such as
 * {@code chmod}, go to a supervisor in the JVM.
 */
@NullMarked
package dev.safeexec.internal.os.linux.sandbox;

import org.jspecify.annotations.NullMarked;
