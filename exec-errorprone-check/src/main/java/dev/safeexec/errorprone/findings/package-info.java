/** What the analysis hands to the fixes and the reports. */
@NullMarked
package dev.safeexec.errorprone.findings;

import org.jspecify.annotations.NullMarked;
