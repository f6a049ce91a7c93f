/** Forked JVMs as members of a supervisor: what pools and clusters share. */
@NullMarked
package dev.safeexec.internal.supervise.jvm;

import org.jspecify.annotations.NullMarked;
