/** Primitives that start, watch and signal processes. No rule of the contract lives here. */
@NullMarked
package dev.safeexec.engine;

import org.jspecify.annotations.NullMarked;
