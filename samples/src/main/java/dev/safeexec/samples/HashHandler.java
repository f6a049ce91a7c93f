package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.validate.Validator;
import dev.safeexec.validate.Validators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.BiConsumer;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** The three routes of the {@code hash} sample. */
final class HashHandler implements HttpHandler {
  private final Path root;
  private final Validator underRoot;
  private final WorkerPool<Path, String> pool;
  private final Sha256 onThisThread = new Sha256();

  HashHandler(Path root, WorkerPool<Path, String> pool) throws IOException {
    this.root = root.toRealPath();
    this.underRoot = Validators.pathUnder(root);
    this.pool = pool;
  }

  @Override
  public void handle(HttpExchange exchange) {
    if (!exchange.getRequestMethod().equals("GET")) {
      reply(exchange, 405, "Only GET is served.");
      return;
    }
    switch (exchange.getRequestURI().getPath()) {
      case "/healthz" -> reply(exchange, 200, "ok");
      case "/hash" -> withFile(exchange, this::hashInPool);
      case "/hash-sync" -> withFile(exchange, this::hashHere);
      default -> reply(exchange, 404, "Ask for /hash?file=NAME, /hash-sync?file=NAME or /healthz.");
    }
  }

  private void hashInPool(HttpExchange exchange, Path file) {
    // submit would wait for room in the queue, and with it the server's only thread.
    var queued = pool.trySubmit(file);
    if (queued.isEmpty()) {
      reply(exchange, 503, "Too many files are waiting. Try again later.");
      return;
    }
    var _ =
        queued
            .get()
            .whenComplete((digest, failure) -> {
              if (failure == null) {
                reply(exchange, 200, digest);
              } else {
                fail(exchange, failure);
              }
            });
  }

  private void hashHere(HttpExchange exchange, Path file) {
    try {
      reply(exchange, 200, onThisThread.run(file));
    } catch (IOException | UncheckedIOException | NoSuchAlgorithmException e) {
      fail(exchange, e);
    }
  }

  private void withFile(HttpExchange exchange, BiConsumer<HttpExchange, Path> action) {
    Path file;
    try {
      file = requested(exchange.getRequestURI().getRawQuery());
    } catch (IllegalArgumentException e) {
      reply(exchange, 400, String.valueOf(e.getMessage()));
      return;
    }
    if (Files.isRegularFile(file) || Files.isDirectory(file)) {
      action.accept(exchange, file);
    } else {
      reply(exchange, 404, "There is no such file.");
    }
  }

  private Path requested(@Nullable String query) {
    if (query == null) {
      return root;
    }
    List<String> names = UrlEncoded.decodeQuery(query).get("file");
    if (names == null || names.size() != 1) {
      throw new IllegalArgumentException("Name one file, as in ?file=NAME.");
    }
    // Path.of(text) would fail on other scripts under the C locale.
    return Path.of(URI.create("file://" + URIUtil.encodePath(underRoot.check(names.get(0)))));
  }

  private static void fail(HttpExchange exchange, Throwable failure) {
    // It names paths on this machine, so it goes to the log alone.
    System.err.println(failure);
    if (failure instanceof ForkTimeoutException) {
      reply(exchange, 504, "Hashing took too long.");
    } else {
      reply(exchange, 500, "The file could not be hashed.");
    }
  }

  private static void reply(HttpExchange exchange, int status, String text) {
    byte[] body = (text + "\n").getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Allow", "GET");
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    } catch (IOException e) {
      // The client has gone.
    }
  }
}
