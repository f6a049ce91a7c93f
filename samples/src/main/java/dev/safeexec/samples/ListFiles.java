package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "files")
final class ListFiles {}
