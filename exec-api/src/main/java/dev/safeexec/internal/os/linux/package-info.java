/** The engine built on posix_spawn, pidfd and poll. */
@NullMarked
package dev.safeexec.internal.os.linux;

import org.jspecify.annotations.NullMarked;
