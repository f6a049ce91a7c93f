package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "tour")
final class Tour {}
