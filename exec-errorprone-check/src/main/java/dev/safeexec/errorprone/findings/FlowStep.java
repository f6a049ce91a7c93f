package dev.safeexec.errorprone.findings;

/**
 * One place on a value's way to a sink.
 *
 * @param file the source file: its path if it is in this compilation, and otherwise its name under
 *     its package's directories
 * @param line counted from 1
 * @param text what happens there, such as {@code passed to Shell.run}
 */
public record FlowStep(String file, long line, String text) {}
