/**
 * What one pass over the compilation's syntax finds: its members, who uses each, and which are
 * worth running.
 */
@NullMarked
package dev.safeexec.errorprone.index;

import org.jspecify.annotations.NullMarked;
