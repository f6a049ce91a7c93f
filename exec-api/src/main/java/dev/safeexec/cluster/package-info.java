/** Several JVMs that serve one port. */
@NullMarked
package dev.safeexec.cluster;

import org.jspecify.annotations.NullMarked;
