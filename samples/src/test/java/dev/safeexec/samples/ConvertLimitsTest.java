package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Puts a script in ImageMagick's place, to reach each limit at will. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConvertLimitsTest {
  @TempDir Path root;

  @AutoClose("stop")
  private Server server;

  @Test
  void aSlowConversionGets504AndFreesItsPlace() throws Exception {
    Thumbnails client = serve(Command.shell("sleep 60"), Duration.ofMillis(100));
    assertThat(client.get("a.png").status()).isEqualTo(504);
    assertThat(client.get("a.png").status()).isEqualTo(504);
  }

  @Test
  void endlessOutputIsCutOff() throws Exception {
    Thumbnails client = serve(Command.shell("yes"), Duration.ofSeconds(30));
    assertThat(client.get("a.png").content()).contains("The thumbnail is too large");
  }

  @Test
  void aRunPastTheLimitGets503() throws Exception {
    Path gate = root.resolve("gate");
    Command.of("mkfifo").arg(gate).run();
    Thumbnails client = serve(Command.shell("cat \"$1\"", gate.toString()), Duration.ofSeconds(30));
    var first = new FutureTask<>(() -> client.get("a.png").status());
    new Thread(first).start();
    // Opening returns once the first run reads the pipe, and closing lets that run end.
    try (var _ = Files.newOutputStream(gate)) {
      assertThat(client.get("a.png").status()).isEqualTo(503);
    }
    assertThat(first.get()).isEqualTo(200);
  }

  private Thumbnails serve(Command program, Duration timeout) throws Exception {
    Thumbnails.draw("png", root.resolve("a.png"));
    Resizer resizer = new Resizer(program, new Protection(false, false), timeout, 1024);
    server = Convert.serve(0, new ThumbnailHandler(root, resizer, 1, Duration.ofMillis(50)));
    return new Thumbnails(server.getURI());
  }
}
