package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Child;
import dev.safeexec.command.Result;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.ipc.link.Connection;
import dev.safeexec.internal.ipc.link.Rendezvous;
import dev.safeexec.internal.ipc.link.Route;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import dev.safeexec.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes a JVM from its description to its connection. */
final class LaunchSequence {
  private final JvmSpec spec;
  private final Rendezvous rendezvous;
  private final long launchedAt = System.nanoTime();

  private LaunchSequence(JvmSpec spec, Rendezvous rendezvous) {
    this.spec = spec;
    this.rendezvous = rendezvous;
  }

  /** As {@link ForkedJvm#launch}. */
  static ForkedJvm launch(JvmSpec spec) {
    JvmSettings settings = spec.settings();
    boolean sandboxed = !settings.sandboxes().isEmpty();
    if (sandboxed && !Engines.current().has(Capability.SANDBOX)) {
      throw refusedSandbox(settings.sandboxes().get(0));
    }
    Route route = sandboxed ? Route.STDIN : Route.UNIX_SOCKET;
    ForkedJvm jvm = null;
    boolean launched = false;
    try {
      try (Rendezvous rendezvous =
          Rendezvous.open(route, settings.limits(), spec.carriesMemory())) {
        jvm = new LaunchSequence(spec, rendezvous).start();
      }
      launched = true;
      return jvm;
    } catch (IOException e) {
      throw spec.api().failed(spec.name() + " cannot be started: " + e.getMessage() + ".", e);
    } catch (InterruptedException e) {
      throw spec.api().interrupted(spec.name() + " to start", e);
    } finally {
      if (!launched && jvm != null) {
        jvm.stop();
        jvm.endpoint().release();
      }
    }
  }

  /** Has a command refuse the sandbox, so that the exception is the one that every start gives. */
  private static RuntimeException refusedSandbox(Sandbox sandbox) {
    JavaCommand.launcher(Path.of(System.getProperty("java.home")))
        .args("-version")
        .sandbox(sandbox)
        .run();
    return new IllegalStateException("An engine without sandboxes started a sandboxed command.");
  }

  private ForkedJvm start() throws IOException, InterruptedException {
    JavaCommand java = JavaCommand.of(spec, rendezvous);
    Child child = null;
    Connection connection = null;
    Endpoint endpoint = null;
    boolean started = false;
    try {
      Handshake handshake = Handshake.of(spec, java, rendezvous.invitation());
      handshake.write(rendezvous.directory().handshake());
      ArgumentFile.write(rendezvous.directory().options(), java.options());
      child = java.command().spawn();
      JvmProcess process = new JvmProcess(spec, java, child, launchedAt);
      connection = accept(process);
      endpoint = new Endpoint(connection, handshake, spec.api(), true);
      ForkedJvm jvm = new ForkedJvm(process, endpoint);
      jvm.watch();
      started = true;
      return jvm;
    } finally {
      if (!started) {
        undo(java, child, connection, endpoint);
      }
    }
  }

  private Connection accept(JvmProcess process) throws IOException, InterruptedException {
    CompletableFuture<Result> exit = process.child.onExit();
    Rendezvous waiting = rendezvous;
    var _ = exit.whenComplete((result, failure) -> waiting.abandon());
    Connection connection = rendezvous.accept(process.timeLeftToStart());
    if (connection != null) {
      return connection;
    }
    if (!exit.isDone()) {
      throw process.notReady();
    }
    process.archive.failedToStart();
    throw process.describe(process.awaitExit(), false, " before it was ready");
  }

  private static void undo(
      JavaCommand java,
      @Nullable Child child,
      @Nullable Connection connection,
      @Nullable Endpoint endpoint) {
    Shortages.outlast(() -> {
      if (child != null) {
        child.stop();
      }
      if (endpoint != null) {
        endpoint.release();
      }
      if (connection != null) {
        connection.discard();
      }
      java.archive().jvmDismissed();
    });
  }
}
