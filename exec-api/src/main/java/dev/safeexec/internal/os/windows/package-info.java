/** Windows' rules for finding a program and writing its command line. */
@NullMarked
package dev.safeexec.internal.os.windows;

import org.jspecify.annotations.NullMarked;
