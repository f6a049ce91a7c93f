/** Describing, running and streaming programs. */
@NullMarked
package dev.safeexec.command;

import org.jspecify.annotations.NullMarked;
