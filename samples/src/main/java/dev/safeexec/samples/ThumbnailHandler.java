package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Validator;
import dev.safeexec.validate.Validators;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;

/** Answers {@code GET /?file=NAME} with a thumbnail of that image. */
final class ThumbnailHandler extends Handler.Abstract {
  private final Validator imageName;
  private final Resizer resizer;
  private final Semaphore runs;
  private final Duration maxWait;

  /** At most {@code maxRuns} conversions run at once; a request waits {@code maxWait} for one. */
  ThumbnailHandler(Path root, Resizer resizer, int maxRuns, Duration maxWait) {
    this.imageName = Validators.unicodeFileName().and(Validators.pathUnder(root));
    this.resizer = resizer;
    this.runs = new Semaphore(maxRuns, /* fair= */ true);
    this.maxWait = maxWait;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback)
      throws IOException, InterruptedException {
    Reply reply = reply(request);
    response.setStatus(reply.status);
    response.getHeaders().put("Allow", "GET");
    response.getHeaders().put("Content-Type", reply.type);
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
    response.write(/* last= */ true, reply.body, callback);
    return true;
  }

  private Reply reply(Request request) throws IOException, InterruptedException {
    if (!request.getMethod().equals("GET")) {
      return Reply.text(405, "Only GET is served.");
    }
    if (!Request.getPathInContext(request).equals("/")) {
      return Reply.text(404, "Ask for /?file=NAME.");
    }
    List<String> names = Request.extractQueryParameters(request, UTF_8).getValuesOrEmpty("file");
    if (names.size() != 1) {
      return Reply.text(400, "Name one image, as in /?file=NAME.");
    }
    String path;
    try {
      path = imageName.check(names.get(0));
    } catch (ArgumentRejectedException e) {
      return Reply.text(400, String.valueOf(e.getMessage()));
    }
    // Path.of(path) would fail on other scripts under the C locale.
    Path file = Path.of(URI.create("file://" + URIUtil.encodePath(path)));
    if (!Files.isRegularFile(file)) {
      return Reply.text(404, "There is no such image.");
    }
    Optional<ImageFormat> format = ImageFormat.of(file);
    if (format.isEmpty()) {
      return Reply.text(415, "The file is none of " + Arrays.toString(ImageFormat.values()) + ".");
    }
    if (!runs.tryAcquire(maxWait.toMillis(), TimeUnit.MILLISECONDS)) {
      return Reply.text(503, "Too many conversions are running. Try again later.");
    }
    try {
      return thumbnail(format.get(), path, file);
    } finally {
      runs.release();
    }
  }

  private Reply thumbnail(ImageFormat format, String path, Path file) {
    try {
      return new Reply(
          200, "image/" + format.coder(), ByteBuffer.wrap(resizer.resize(format, path, file)));
    } catch (ExecException e) {
      // ImageMagick's stderr names paths on this machine, so it goes to the log alone.
      System.err.println(e.getMessage());
      if (e instanceof ExecTimeoutException) {
        return Reply.text(504, "The conversion took too long.");
      }
      if (e instanceof OutputLimitException) {
        return Reply.text(422, "The thumbnail is too large.");
      }
      return e instanceof ExitException || e instanceof ResourceLimitException
          ? Reply.text(422, "The image is damaged or too large.")
          : Reply.text(500, "ImageMagick could not be run.");
    }
  }

  private record Reply(int status, String type, ByteBuffer body) {
    static Reply text(int status, String message) {
      return new Reply(status, "text/plain; charset=utf-8", UTF_8.encode(message + "\n"));
    }
  }
}
