/** What a program may touch and use, and what it used. */
@NullMarked
package dev.safeexec.sandbox;

import org.jspecify.annotations.NullMarked;
