/** Ending process trees, on request and when the JVM shuts down. */
@NullMarked
package dev.safeexec.internal.run.stop;

import org.jspecify.annotations.NullMarked;
