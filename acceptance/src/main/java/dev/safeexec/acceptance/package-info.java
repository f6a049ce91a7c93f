/** This module has only tests, but the build's plugins warn about one without a main class file. */
@NullMarked
package dev.safeexec.acceptance;

import org.jspecify.annotations.NullMarked;
