/** What the engines share on Unix: finding programs, error numbers, and trees by parent links. */
@NullMarked
package dev.safeexec.internal.os.unix;

import org.jspecify.annotations.NullMarked;
