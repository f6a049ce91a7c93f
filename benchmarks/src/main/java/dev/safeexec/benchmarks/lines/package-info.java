/** Streaming the lines of real programs' output, each library in a plain {@code main}. */
@NullMarked
package dev.safeexec.benchmarks.lines;

import org.jspecify.annotations.NullMarked;
