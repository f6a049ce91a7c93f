/** The commons-exec bridge beside commons-exec itself. */
@NullMarked
package dev.safeexec.benchmarks.commons;

import org.jspecify.annotations.NullMarked;
