/** Questions about syntax trees, and the reading of data tables. */
@NullMarked
package dev.safeexec.errorprone.support;

import org.jspecify.annotations.NullMarked;
