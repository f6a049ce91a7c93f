/** The call to {@code posix_spawn}, and the seam through which a sandbox takes part in it. */
@NullMarked
package dev.safeexec.internal.os.linux.spawn;

import org.jspecify.annotations.NullMarked;
