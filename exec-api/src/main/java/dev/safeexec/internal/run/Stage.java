package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.Pollable;
import org.jspecify.annotations.Nullable;

/** One process of a run, and the port that learns of its exit. */
final class Stage extends Port {
  final Launch launch;
  final OsProcess process;
  final @Nullable Outlet stdout;
  final @Nullable Outlet stderr;
  private final boolean merged;

  private @Nullable Exit exit;
  private long exitedAt;
  private boolean releaseOnExit;

  Stage(Run run, Plan plan, OsProcess process, @Nullable Outlet stdout, @Nullable Outlet stderr) {
    super(run);
    this.launch = plan.launch;
    this.merged = plan.merges();
    this.process = process;
    this.stdout = stdout;
    this.stderr = stderr;
  }

  boolean exited() {
    return exit != null;
  }

  @Override
  @Nullable Pollable wanted() {
    return exit == null ? process : null;
  }

  @Override
  void serve() {
    exit = process.exit();
    exitedAt = run.now();
    if (exit != null && releaseOnExit) {
      process.release();
    }
  }

  @Override
  void failed(Throwable cause) {
    run.abort(Failure.io(Failure.WHOLE, "waiting for it", cause));
  }

  /** Reap last: the zombie keeps its pid reserved while the tree is signalled. */
  void release() {
    if (exit != null) {
      process.release();
    } else {
      releaseOnExit = true;
    }
  }

  Outcome.Part part(boolean last) {
    Kept noStderr = merged ? Kept.EMPTY : Kept.ELSEWHERE;
    return new Outcome.Part(
        launch,
        process.pid(),
        exit,
        exit == null ? run.now() : exitedAt,
        stdout == null ? Kept.ELSEWHERE : stdout.kept(last),
        stderr == null ? noStderr : stderr.kept(last),
        merged);
  }
}
