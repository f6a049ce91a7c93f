package dev.safeexec.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Endings, with the programs that they were made for. */
@LeakChecked
@Tag("one-engine")
class RealServersTest {
  @TempDir Path dir;

  @Test
  void postgresOutlivesPgCtlAndShutsDownCleanlyOnItsOwnSignal() throws IOException {
    Needs.program("pg_ctlcluster");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    postgres("initdb", "--no-sync", "--no-locale", "-A", "trust").run();
    Files.writeString(
        dir.resolve("data/postgresql.conf"),
        "listen_addresses=''\nfsync=off\nunix_socket_directories='" + dir + "'\n");

    assertThat(postgres("pg_ctl", "start").run().stdout().text()).contains("server started");
    try {
      assertThat(postgres("pg_ctl", "status").run().stdout().text()).contains("server is running");
    } finally {
      postgres("pg_ctl", "stop").run();
    }

    Child server =
        postgres("postgres")
            .mergeStderr()
            .stopBy(Stop.signal(Signal.INT))
            .killGrace(Await.PATIENCE)
            .spawn();
    server.stdout().awaitText("ready to accept connections", Await.PATIENCE);
    assertThat(server.stop().stdout().tail())
        .contains("fast shutdown", "database system is shut down");
  }

  /** Debian keeps these off the PATH, and they refuse to run as root. */
  private Command postgres(String program, String... args) throws IOException {
    Path file;
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      file = versions.findFirst().orElseThrow().resolve("bin").resolve(program);
    }
    Command command =
        Fixtures.isRoot()
            ? Command.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups").arg(file)
            : Command.of(file);
    return command
        .args(args)
        .directory(dir)
        .env("PGDATA", dir.resolve("data").toString())
        .env("LC_ALL", "C");
  }

  @Test
  void ffmpegFinishesItsFileOnItsQuitKey() {
    Path video = dir.resolve("video.mp4");
    Child ffmpeg =
        Command.of(Needs.program("ffmpeg"), "-v", "error", "-progress", "-", "-stats_period", "0.1")
            .args("-re", "-f", "lavfi", "-i", "testsrc=size=64x64", "-c:v", "mpeg4")
            .arg(video)
            .stopBy(Stop.input("q"))
            .killGrace(Await.PATIENCE)
            .spawn();
    ffmpeg.stdout().awaitLine(line -> line.matches("frame=([3-9]|\\d\\d+)"), Await.PATIENCE);
    assertThat(ffmpeg.stop().exitCode()).isZero();
    Command probe =
        Command.of("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0");
    assertThat(Double.parseDouble(probe.arg(video).run().stdout().trimmed())).isPositive();
  }
}
