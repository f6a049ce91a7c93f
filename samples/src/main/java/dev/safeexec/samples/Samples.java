package dev.safeexec.samples;

import picocli.CommandLine;

/** The entry point of {@code samples.jar}. */
@CommandLine.Command(
    name = "samples",
    description = "Runnable examples of safe-exec.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      Tour.class,
      Transcode.class,
      ListFiles.class,
      Convert.class,
      Hash.class,
      Transfer.class,
      ClusterSite.class
    })
public final class Samples {
  private Samples() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Samples()).execute(args));
  }
}
