package dev.safeexec.internal.os;

/**
 * A limit that a process tree passed.
 *
 * @param name the method of the public {@code Limits} that sets it, such as {@code memory}
 * @param what the rest of a message that begins with the program: what happened, and the remedy
 */
public record PassedLimit(String name, String what) {}
