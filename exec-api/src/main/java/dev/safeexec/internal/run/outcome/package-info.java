/** How a run ended, as immutable values that hold no argument or environment value. */
@NullMarked
package dev.safeexec.internal.run.outcome;

import org.jspecify.annotations.NullMarked;
