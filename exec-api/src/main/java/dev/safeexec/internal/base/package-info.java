/** Time, text and threads, for every other package. */
@NullMarked
package dev.safeexec.internal.base;

import org.jspecify.annotations.NullMarked;
