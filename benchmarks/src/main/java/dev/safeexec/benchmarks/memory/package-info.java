/** Shared memory and the message codec. */
@NullMarked
package dev.safeexec.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
