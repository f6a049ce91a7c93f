/** A run's pipes and buffers. Nothing here blocks or locks; the run serializes all calls. */
@NullMarked
package dev.safeexec.internal.run.io;

import org.jspecify.annotations.NullMarked;
