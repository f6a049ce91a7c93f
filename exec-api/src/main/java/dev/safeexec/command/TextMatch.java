package dev.safeexec.command;

/**
 * One of several awaited prompts.
 *
 * @param index which of them came first, counted from 0
 * @param before the text between the last read and the match; at most its last {@code maxBuffer}
 *     characters
 * @param text the text that matched
 */
public record TextMatch(int index, String before, String text) {}
