/** Primitives that start, watch and signal processes. No rule of the contract lives here. */
@NullMarked
package dev.safeexec.internal.os;

import org.jspecify.annotations.NullMarked;
