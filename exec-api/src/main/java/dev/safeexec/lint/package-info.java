/** Annotations that the Error Prone plugin obeys. */
@NullMarked
package dev.safeexec.lint;

import org.jspecify.annotations.NullMarked;
