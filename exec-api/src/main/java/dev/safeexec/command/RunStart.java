package dev.safeexec.command;

/**
 * A process that has just started. Its {@link RunEvent} will have the same three values.
 *
 * @param program the program as the command names it
 * @param pid the process id
 * @param label the command's {@link Command#label(String)}, or the empty string
 */
public record RunStart(String program, long pid, String label) {}
