/** Forked JVMs, typed messages and shared memory. */
@NullMarked
package dev.safeexec.fork;

import org.jspecify.annotations.NullMarked;
