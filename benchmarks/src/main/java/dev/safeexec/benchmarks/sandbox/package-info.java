/** What a sandbox and limits cost. */
@NullMarked
package dev.safeexec.benchmarks.sandbox;

import org.jspecify.annotations.NullMarked;
