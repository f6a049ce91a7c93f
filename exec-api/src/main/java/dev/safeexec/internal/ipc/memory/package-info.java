/** Memory that several processes map: its file, its mapping, and waiting on it. Not exported. */
@NullMarked
package dev.safeexec.internal.ipc.memory;

import org.jspecify.annotations.NullMarked;
