/** Turns findings into what people and tools read. */
@NullMarked
package dev.safeexec.errorprone.reports;

import org.jspecify.annotations.NullMarked;
