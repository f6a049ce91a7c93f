package dev.safeexec.internal.os;

/** The size of a pseudo-terminal, in characters. */
public record TerminalSize(int columns, int rows) {}
