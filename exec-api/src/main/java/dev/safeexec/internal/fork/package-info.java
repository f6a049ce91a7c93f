/** The one way for pools and clusters to reach what {@code fork} does not offer users. */
@NullMarked
package dev.safeexec.internal.fork;

import org.jspecify.annotations.NullMarked;
