/** The engine built on posix_spawn, pidfd and poll. */
@NullMarked
package dev.safeexec.engine.linux;

import org.jspecify.annotations.NullMarked;
