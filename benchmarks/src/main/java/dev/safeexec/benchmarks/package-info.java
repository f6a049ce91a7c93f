/**
 * Comparisons with other process libraries; {@link dev.safeexec.benchmarks.Benchmarks} prints each
 * table.
 */
@NullMarked
package dev.safeexec.benchmarks;

import org.jspecify.annotations.NullMarked;
