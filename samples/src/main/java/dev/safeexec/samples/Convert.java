package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "convert")
final class Convert {}
