package dev.safeexec.samples;

import picocli.CommandLine;

@CommandLine.Command(name = "cluster")
final class ClusterSite {}
