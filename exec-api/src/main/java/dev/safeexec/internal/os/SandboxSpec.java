package dev.safeexec.internal.os;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What a sandboxed process may touch, besides what every sandbox allows. Paths are absolute. */
public record SandboxSpec(
    List<Path> readable, List<Path> writable, Set<Integer> ports, boolean network) {}
