/** A pool of worker processes. */
@NullMarked
package dev.safeexec.pool;

import org.jspecify.annotations.NullMarked;
