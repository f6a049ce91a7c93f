package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Result;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(45)
class HashTest {
  private static final String OF_ABC =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path dir;
  private static Path root;
  private static Child server;
  private static URI address;

  @BeforeAll
  static void start() throws IOException {
    root = Files.createDirectories(dir.resolve("root"));
    Files.createDirectory(root.resolve("sub"));
    Files.writeString(Path.of(URI.create(root.toUri() + "sub/%D0%AF%20&%20b+c.txt")), "abc");
    Files.createSymbolicLink(root.resolve("sub/out"), Files.writeString(dir.resolve("x"), "x"));
    server = SampleRuns.sample("hash").args("--port", "0", "--root").arg(root).spawn();
    String line = server.stdout().awaitLine(l -> l.startsWith("Listening"), Duration.ofSeconds(40));
    address = URI.create(line.substring(line.indexOf("http")));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static CompletableFuture<String> get(String target) {
    var request = HttpRequest.newBuilder(address.resolve(target)).build();
    return CLIENT
        .sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> response.statusCode() + " " + response.body().strip());
  }

  private static String hash(String route, String file) {
    return get(route + "?file=" + URLEncoder.encode(file, UTF_8)).join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/hash", "/hash-sync"})
  void hashesWhatIsUnderTheRootAndNothingElse(String route) {
    assertThat(hash(route, "sub/Я & b+c.txt")).isEqualTo("200 " + OF_ABC);
    assertThat(get(route).join()).isEqualTo("200 " + OF_ABC + "  sub/%D0%AF%20&%20b+c.txt");
    assertThat(hash(route, "missing")).startsWith("404");
    assertThat(hash(route, "../x")).startsWith("400");
    assertThat(hash(route, "sub/out")).startsWith("400");
    assertThat(get(route + "?name=x").join()).startsWith("400");
  }

  @Test
  void serverAnswersWhileAWorkerIsBusyAndOutlivesIt() throws IOException {
    Path huge = root.resolve("huge");
    try (var sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength(1L << 40);
      var endless = get("/hash?file=huge");
      ProcessHandle worker = awaitReaderOf(huge.toRealPath());
      assertThat(get("/healthz").join()).isEqualTo("200 ok");
      assertThat(endless).isNotDone();
      worker.destroyForcibly();
      assertThat(endless.join()).startsWith("500");
    } finally {
      Files.delete(huge);
    }
    assertThat(hash("/hash", "sub/Я & b+c.txt")).isEqualTo("200 " + OF_ABC);
  }

  private static ProcessHandle awaitReaderOf(Path file) throws IOException {
    while (!Thread.interrupted()) {
      for (ProcessHandle worker :
          ProcessHandle.of(server.pid()).orElseThrow().children().toList()) {
        for (var descriptor : Path.of("/proc/" + worker.pid() + "/fd").toFile().listFiles()) {
          if (descriptor.getCanonicalFile().equals(file.toFile())) {
            return worker;
          }
        }
      }
      LockSupport.parkNanos(5_000_000);
    }
    throw new AssertionError("No worker opened " + file);
  }

  @Test
  void portInUseIsAClearError() {
    String port = Integer.toString(address.getPort());
    Result second =
        SampleRuns.sample("hash").args("--port", port, "--root").arg(root).anyExitCode().run();
    assertThat(second.exitCode()).isNotZero();
    assertThat(second.stderr().text()).contains("Cannot listen on port " + port);
  }
}
