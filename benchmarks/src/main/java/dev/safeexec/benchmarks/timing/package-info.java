/** The timed tables, and the means to time contestants fairly on a noisy machine. */
@NullMarked
package dev.safeexec.benchmarks.timing;

import org.jspecify.annotations.NullMarked;
