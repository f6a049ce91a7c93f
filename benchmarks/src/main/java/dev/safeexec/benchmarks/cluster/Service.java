package dev.safeexec.benchmarks.cluster;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.safeexec.cluster.Cluster;
import dev.safeexec.cluster.WorkerStatus;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One way to keep the site running. */
interface Service extends AutoCloseable {
  int port();

  List<Long> pids();

  void reload() throws InterruptedException;

  /** Gives an unsupervised process the restart that a service manager would. */
  default void killed() {}

  @Override
  void close() throws IOException;

  static Cluster.Builder<Void, Integer> cluster() {
    // Jetty's logging says on stderr that it has no provider.
    return Cluster.of(PidSite.class)
        .listen(Ports.ANY)
        .jvmOptions("-Dslf4j.internal.verbosity=ERROR")
        .onEvent(event -> {});
  }

  /** This library. */
  record Clustered(Cluster cluster) implements Service {
    @Override
    public int port() {
      return cluster.address().getPort();
    }

    @Override
    public List<Long> pids() {
      return cluster.status().stream().map(WorkerStatus::pid).toList();
    }

    @Override
    public void reload() {
      cluster.reload();
    }

    @Override
    public void close() {
      cluster.close();
    }
  }

  /** One Jetty process, started again at once whenever it ends. */
  final class Single implements Service {
    private final int port = Ports.free();
    private final Command command;
    private Child child;

    Single(List<String> jvmOptions) throws IOException {
      command =
          Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
              .args(jvmOptions)
              .args("-cp", System.getProperty("java.class.path"), PidSite.class.getName())
              .args(Integer.toString(port))
              .stderr(Sink.discard())
              .anyExitCode();
      child = command.spawn();
    }

    @Override
    public int port() {
      return port;
    }

    @Override
    public List<Long> pids() {
      return List.of(child.pid());
    }

    @Override
    public void reload() throws InterruptedException {
      killed();
      Ports.awaitPid(port, pid -> pid == child.pid());
    }

    @Override
    public void killed() {
      child.stop();
      child = command.spawn();
    }

    @Override
    public void close() {
      child.stop();
    }
  }

  /** Node under {@code pm2 start -i N}, with a home of its own and its update checks off. */
  final class Pm2 implements Service {
    private static final Path PROJECT = Path.of("benchmarks", "pm2").toAbsolutePath();

    private final int port = Ports.free();
    private final Path home = Files.createTempDirectory("pm2");
    private final Command pm2 =
        Command.of("node", "node_modules/pm2/bin/pm2")
            .directory(PROJECT)
            .env("PM2_HOME", home.toString())
            .env("PM2_DISCRETE_MODE", "true")
            .env("PM2_DISABLE_VERSION_CHECK", "true")
            .env("PORT", Integer.toString(port));

    Pm2(int workers) throws IOException {
      if (!Files.isDirectory(PROJECT.resolve("node_modules/pm2"))) {
        Command.of("npm", "install", "--no-audit", "--no-fund").directory(PROJECT).run();
      }
      pm2.args("start", "site.js", "-i", Integer.toString(workers)).run();
    }

    @Override
    public int port() {
      return port;
    }

    @Override
    public List<Long> pids() {
      return pm2.args("pid", "site").run().stdout().lines().stream().map(Long::valueOf).toList();
    }

    @Override
    public void reload() {
      pm2.args("reload", "site").run();
    }

    @Override
    public void close() throws IOException {
      pm2.args("kill").run();
      MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
