/** Keeping any program alive, such as a database or a helper written in another language. */
@NullMarked
package dev.safeexec.service;

import org.jspecify.annotations.NullMarked;
