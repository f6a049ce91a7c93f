/** Rewrites a finding into safe code, where its meaning is beyond doubt. */
@NullMarked
package dev.safeexec.errorprone.fixes;

import org.jspecify.annotations.NullMarked;
