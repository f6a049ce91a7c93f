/** A cluster under load, beside a single process and PM2. */
@NullMarked
package dev.safeexec.benchmarks.cluster;

import org.jspecify.annotations.NullMarked;
