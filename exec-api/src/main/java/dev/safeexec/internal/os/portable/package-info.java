/** The engine built on ProcessBuilder. */
@NullMarked
package dev.safeexec.internal.os.portable;

import org.jspecify.annotations.NullMarked;
