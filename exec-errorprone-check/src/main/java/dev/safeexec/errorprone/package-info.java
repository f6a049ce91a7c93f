/**
 * Error Prone checks for commands made from non-constant text.
 *
 * <p>The three checks share one {@code Analysis} of each compilation unit. Its {@code Interpreter}
 * runs the unit's code on abstract values ({@code Text} for strings, {@code WordList} for arrays
 * and lists), and {@code ArgvReader} parses each argv as its program would. What is known about
 * libraries and programs is data, in {@code sinks.txt} and {@code programs.txt}.
 */
@NullMarked
package dev.safeexec.errorprone;

import org.jspecify.annotations.NullMarked;
