package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "hash")
final class Hash {}
