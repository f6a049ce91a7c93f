package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "transcode")
final class Transcode {}
