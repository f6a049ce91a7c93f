/** How programs read their arguments: {@code programs.txt}, and a parser that follows it. */
@NullMarked
package dev.safeexec.errorprone.programs;

import org.jspecify.annotations.NullMarked;
