/** Allowlists for single arguments and for whole commands. */
@NullMarked
package dev.safeexec.validate;

import org.jspecify.annotations.NullMarked;
