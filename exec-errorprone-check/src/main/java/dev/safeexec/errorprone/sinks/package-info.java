/** Which methods take commands: {@code sinks.txt}, and the wrappers that a project declares. */
@NullMarked
package dev.safeexec.errorprone.sinks;

import org.jspecify.annotations.NullMarked;
