/** The engine built on ProcessBuilder. */
@NullMarked
package dev.safeexec.engine.portable;

import org.jspecify.annotations.NullMarked;
