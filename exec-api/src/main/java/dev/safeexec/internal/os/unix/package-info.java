/** What the engines share on Unix: finding programs, error numbers, and trees without a session. */
@NullMarked
package dev.safeexec.internal.os.unix;

import org.jspecify.annotations.NullMarked;
