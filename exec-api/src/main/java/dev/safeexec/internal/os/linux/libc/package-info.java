/** The C library and Linux's system calls, through {@code java.lang.foreign}. */
@NullMarked
package dev.safeexec.internal.os.linux.libc;

import org.jspecify.annotations.NullMarked;
