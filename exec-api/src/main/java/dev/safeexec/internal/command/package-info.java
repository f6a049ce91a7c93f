/**
 * The one way for the library's upper layers to reach what {@code command} does not offer users.
 */
@NullMarked
package dev.safeexec.internal.command;

import org.jspecify.annotations.NullMarked;
