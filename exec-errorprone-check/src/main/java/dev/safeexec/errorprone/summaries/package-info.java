/**
 * What a method does for its callers, as plain data, and the files that carry it to later
 * compilations.
 */
@NullMarked
package dev.safeexec.errorprone.summaries;

import org.jspecify.annotations.NullMarked;
