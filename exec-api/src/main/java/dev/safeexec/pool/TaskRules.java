package dev.safeexec.pool;

/**
 * What a pool allows its workers.
 *
 * @param timeoutNanos how long one task may run
 * @param recycleAfter how many tasks one worker may run
 */
record TaskRules(long timeoutNanos, long recycleAfter) {}
