package dev.safeexec.internal.ipc.memory;

import java.nio.file.Path;

/**
 * How another process finds a region, for as long as this one holds it.
 *
 * @param identity the same in every process, and unlike that of any other open file
 */
public record Locator(Path path, String identity, long size) {}
