/** The abstract values on which the analysis runs code, and the store that holds them. */
@NullMarked
package dev.safeexec.errorprone.values;

import org.jspecify.annotations.NullMarked;
