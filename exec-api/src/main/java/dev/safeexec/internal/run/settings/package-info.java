/** A command's settings, as immutable values. */
@NullMarked
package dev.safeexec.internal.run.settings;

import org.jspecify.annotations.NullMarked;
