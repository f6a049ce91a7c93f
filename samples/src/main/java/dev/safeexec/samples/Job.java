package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.command.Sink;
import dev.safeexec.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Runs a build command as a CI runner or a coding agent would. */
@CommandLine.Command(
    name = "job",
    description =
        "Runs a command with a timeout, prints the head and tail of its output, and leaves nothing running.",
    modelTransformer = Job.StopAtCommand.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Job implements Callable<Integer> {
  /** As timeout(1) has it. */
  private static final int TIMED_OUT = 124;

  @CommandLine.Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Default: ${DEFAULT-VALUE}.")
  private double seconds = 600;

  @CommandLine.Option(
      names = "--head",
      paramLabel = "BYTES",
      description = "Default: ${DEFAULT-VALUE}.")
  private int head = 4096;

  @CommandLine.Option(
      names = "--tail",
      paramLabel = "BYTES",
      description = "Default: ${DEFAULT-VALUE}.")
  private int tail = 16384;

  @CommandLine.Option(
      names = {"-C", "--directory"},
      paramLabel = "DIR",
      description = "Where to run it.")
  private Path directory = Path.of("");

  @CommandLine.Option(
      names = "--sandbox",
      description = "Lets it touch that directory only, with no network.")
  private boolean sandbox;

  @CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments.")
  private List<String> argv;

  @Override
  public Integer call() {
    Path workspace = directory.toAbsolutePath();
    String program = argv.get(0);
    Command named =
        program.contains("/") ? Command.of(workspace.resolve(program)) : Command.of(program);
    Command command =
        named
            .args(argv.subList(1, argv.size()))
            .directory(workspace)
            .timeout(Duration.ofMillis(Math.round(seconds * 1000)))
            .mergeStderr()
            .stdout(Sink.excerpt(head, tail))
            .leftovers(Leftovers.STOP);
    try {
      report(
          (sandbox ? command.sandbox(Sandbox.create().write(workspace)) : command).run(), "passed");
      return 0;
    } catch (RunException e) {
      // The rest of the message quotes output that is printed anyway.
      report(e.result(), String.valueOf(e.getMessage()).lines().findFirst().orElseThrow());
      return e instanceof ExecTimeoutException ? TIMED_OUT : Math.max(1, e.result().exitCode());
    }
  }

  private static void report(Result result, String verdict) {
    System.out.writeBytes(result.stdout().excerpt().getBytes(UTF_8));
    System.out.flush();
    System.err.println("job: " + verdict);
    System.err.println(
        "job: took "
            + result.duration().toMillis()
            + " ms"
            + result.usage().map(usage -> "; " + usage).orElse(""));
  }

  /** Leaves the options after the program's name to the program. */
  static final class StopAtCommand implements CommandLine.IModelTransformer {
    @Override
    public CommandLine.Model.CommandSpec transform(CommandLine.Model.CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }
}
