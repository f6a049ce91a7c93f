/** What allowlists cost. */
@NullMarked
package dev.safeexec.benchmarks.allow;

import org.jspecify.annotations.NullMarked;
