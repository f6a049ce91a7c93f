/** Forks and worker pools beside Node's {@code fork} and Piscina. */
@NullMarked
package dev.safeexec.benchmarks.fork;

import org.jspecify.annotations.NullMarked;
