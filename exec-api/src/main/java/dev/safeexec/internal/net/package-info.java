/** A listening socket that children can inherit, and a TCP relay. Not exported. */
@NullMarked
package dev.safeexec.internal.net;

import org.jspecify.annotations.NullMarked;
