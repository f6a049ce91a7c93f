/** The fault matrix: twenty awkward children, tried on each library. */
@NullMarked
package dev.safeexec.benchmarks.faults;

import org.jspecify.annotations.NullMarked;
