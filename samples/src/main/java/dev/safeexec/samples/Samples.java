package dev.safeexec.samples;

import dev.safeexec.command.ExecException;
import java.io.IOException;
import picocli.CommandLine;

/** The entry point of {@code samples.jar}. */
@CommandLine.Command(
    name = "samples",
    description = "Runnable examples of safe-exec.",
    mixinStandardHelpOptions = true,
    versionProvider = Samples.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      Tour.class,
      Transcode.class,
      ListFiles.class,
      Job.class,
      MakeKey.class,
      Convert.class,
      Hash.class,
      Transfer.class,
      Redis.class,
      ClusterSite.class
    })
public final class Samples {
  private Samples() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Samples())
            .setExpandAtFiles(false) // A file may be named @list.
            .setExecutionExceptionHandler(Samples::report)
            .execute(args));
  }

  /** Prints an expected failure as its message. Any other keeps its stack trace. */
  private static int report(Exception e, CommandLine sample, CommandLine.ParseResult parsed)
      throws Exception {
    if (e instanceof ExecException || e instanceof IllegalArgumentException) {
      sample.getErr().println(e.getMessage());
    } else if (e instanceof IOException) {
      sample.getErr().println(e + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
    } else {
      throw e;
    }
    return 1;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"safe-exec " + Samples.class.getPackage().getImplementationVersion()};
    }
  }
}
