package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** A client of the {@code convert} sample. */
record Thumbnails(URI server) {
  /** Writes an image of 400 by 200 pixels. */
  static void draw(String format, Path file) throws IOException {
    ImageIO.write(new BufferedImage(400, 200, BufferedImage.TYPE_INT_RGB), format, file.toFile());
  }

  Answer get(String name) throws IOException {
    return request("GET", "/?file=" + URLEncoder.encode(name, UTF_8));
  }

  Answer request(String method, String target) throws IOException {
    var http =
        (HttpURLConnection)
            URI.create("http://" + server.getAuthority() + target)
                .toURL()
                .openConnection(Proxy.NO_PROXY);
    http.setRequestMethod(method);
    http.setReadTimeout(30_000);
    int status = http.getResponseCode();
    try (InputStream body = status == 200 ? http.getInputStream() : http.getErrorStream()) {
      byte[] bytes = body.readAllBytes();
      BufferedImage image = ImageIO.read(new ByteArrayInputStream(bytes));
      String content =
          image == null ? new String(bytes, UTF_8) : image.getWidth() + "x" + image.getHeight();
      return new Answer(status, http.getContentType(), content);
    }
  }

  /** The content is the size of an image, or else the body's text. */
  record Answer(int status, String type, String content) {}
}
