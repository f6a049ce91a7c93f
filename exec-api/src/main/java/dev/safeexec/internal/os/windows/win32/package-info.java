/** Calls into kernel32, through {@code java.lang.foreign}. */
@NullMarked
package dev.safeexec.internal.os.windows.win32;

import org.jspecify.annotations.NullMarked;
