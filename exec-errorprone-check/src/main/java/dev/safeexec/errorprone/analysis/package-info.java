/** Runs code on abstract values, and applies the rules wherever one reaches a sink. */
@NullMarked
package dev.safeexec.errorprone.analysis;

import org.jspecify.annotations.NullMarked;
