/** One job description, and each library's own way of doing it. */
@NullMarked
package dev.safeexec.benchmarks.libraries;

import org.jspecify.annotations.NullMarked;
