/**
 * Every rule about limits, deadlines and stopping, written once for all engines.
 *
 * <p>{@code RunState} is the state machine, and never blocks. {@code Run} owns it and its lock, and
 * drives it from three sides: the caller's thread, the engine's callbacks and one alarm. Whoever
 * changes the state then calls {@code advance}, which applies every rule and says when it is next
 * due. Since that may be repeated at any time, a step that ran out of memory is simply tried again.
 */
@NullMarked
package dev.safeexec.internal.run;

import org.jspecify.annotations.NullMarked;
