/** Calls into kernel32, through JNA up to JDK 21 and through {@code java.lang.foreign} after. */
@NullMarked
package dev.safeexec.internal.os.windows.win32;

import org.jspecify.annotations.NullMarked;
