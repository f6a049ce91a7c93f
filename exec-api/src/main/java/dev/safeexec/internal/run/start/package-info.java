/** From a command's settings to a started run. All checks come before any effect. */
@NullMarked
package dev.safeexec.internal.run.start;

import org.jspecify.annotations.NullMarked;
