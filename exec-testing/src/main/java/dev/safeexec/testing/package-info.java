/** Fake programs for unit tests. Begin with {@link dev.safeexec.testing.FakePrograms}. */
@NullMarked
package dev.safeexec.testing;

import org.jspecify.annotations.NullMarked;
