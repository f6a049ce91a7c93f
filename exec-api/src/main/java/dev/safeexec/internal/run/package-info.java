/** Every rule about lookup, limits, deadlines and stopping, written once for both engines. */
@NullMarked
package dev.safeexec.internal.run;

import org.jspecify.annotations.NullMarked;
