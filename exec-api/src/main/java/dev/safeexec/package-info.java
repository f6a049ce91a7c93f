/** The front door: {@code Exec}. */
@NullMarked
package dev.safeexec;

import org.jspecify.annotations.NullMarked;
