package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "transfer")
final class Transfer {}
