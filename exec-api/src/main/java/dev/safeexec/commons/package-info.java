/** A bridge from Apache Commons Exec. */
@NullMarked
package dev.safeexec.commons;

import org.jspecify.annotations.NullMarked;
