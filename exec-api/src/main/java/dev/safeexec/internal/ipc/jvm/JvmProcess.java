package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.ExitText;
import dev.safeexec.internal.ipc.jvm.ForkedJvm.Exit;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The process of a forked JVM, and the wording of what becomes of it. */
final class JvmProcess {
  final String name;
  final Child child;
  final ArchiveUse archive;

  private final ForkApi api;
  private final long startNanos;
  private final long launchedAt;

  /** Where it would write a crash report, or null if its files are not to be trusted. */
  private final @Nullable Path directory;

  JvmProcess(JvmSpec spec, JavaCommand java, Child child, long launchedAt) {
    this.name = spec.name() + " (pid " + child.pid() + ")";
    this.child = child;
    this.archive = java.archive();
    this.api = spec.api();
    this.startNanos = Times.nanos(spec.settings().startTimeout());
    this.launchedAt = launchedAt;
    Command command = java.command();
    this.directory =
        command.sandboxes().isEmpty()
            ? command.directory().orElse(Path.of("")).toAbsolutePath()
            : null;
  }

  long timeLeftToStart() {
    return Times.left(startNanos, launchedAt);
  }

  ExecException notReady() {
    return api.timedOut(
        name
            + " was not ready within "
            + MessageText.time(startNanos)
            + " and was stopped. Raise startTimeout if it needs longer.");
  }

  Exit awaitExit() {
    try {
      return new Exit(child.waitFor(), false, null);
    } catch (RunException e) {
      return new Exit(e.result(), true, e);
    }
  }

  /**
   * Returns the exception that says how it ended.
   *
   * @param threw whether the cause is an exception of its own
   * @param when the circumstance, such as " before it was ready", or nothing
   */
  ExecException describe(Exit exit, boolean threw, String when) {
    Result result = exit.result();
    ExecException cause = exit.cause();
    String detail = cause == null ? "." : ": " + cause.getMessage();
    String crash = null;
    if (cause instanceof ExitException) {
      // Its first line says the same again; the rest is the end of stderr.
      detail = detail.replaceFirst(".*", ".");
      crash = CrashReport.describe(result, child.pid(), directory);
    }
    String how;
    if (threw) {
      how = " threw an exception" + when;
    } else if (crash != null) {
      how = " crashed" + when + ": " + crash;
    } else {
      how = " " + ExitText.of(result.exitCode(), result.signal()) + when;
    }
    return api.exited(name + how + detail, result, cause);
  }
}
