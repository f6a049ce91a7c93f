/** Sandboxes and limits on Linux. */
@NullMarked
package dev.safeexec.internal.os.linux.sandbox;

import org.jspecify.annotations.NullMarked;
