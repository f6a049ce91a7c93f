/** Keeping a number of forked JVMs alive: readiness, replacement, back-off and retirement. */
@NullMarked
package dev.safeexec.internal.supervise;

import org.jspecify.annotations.NullMarked;
