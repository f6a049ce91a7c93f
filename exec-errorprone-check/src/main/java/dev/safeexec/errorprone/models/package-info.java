/** What the methods of general-purpose libraries do to strings and collections. */
@NullMarked
package dev.safeexec.errorprone.models;

import org.jspecify.annotations.NullMarked;
