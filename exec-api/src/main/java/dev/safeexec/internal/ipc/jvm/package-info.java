/** Starting another JVM, from the command line to the handshake, and seeing it out. */
@NullMarked
package dev.safeexec.internal.ipc.jvm;

import org.jspecify.annotations.NullMarked;
