package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;

/** The workers of docs/cluster.md, compiled from the page, with their pid in place of "Hello". */
public final class GuideSites {
  /** If set in a worker, its first answer is slow, and begins by making this directory. */
  static final String SLOW = "slow.marker";

  private static final Pattern WORKER = Pattern.compile("(?s)```java\n(final class .*?)```");
  private static final String PACKAGES =
      """
      java.net java.nio.charset java.util.concurrent dev.safeexec.cluster
      org.eclipse.jetty.http org.eclipse.jetty.server org.eclipse.jetty.util
      io.netty.bootstrap io.netty.buffer io.netty.channel io.netty.channel.group
      io.netty.channel.nio io.netty.channel.socket.nio io.netty.handler.codec.http
      io.netty.util.concurrent\
      """;

  private final Path classes;

  GuideSites(Path directory) throws IOException {
    classes = directory;
    String workers =
        WORKER
            .matcher(Files.readString(Path.of("../docs/cluster.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    String source =
        PACKAGES.replaceAll("(\\S+)", "import $1.*;")
            + workers.replace("\"Hello\"", "GuideSites.body()");
    Path file = Files.writeString(directory.resolve("Guide.java"), source);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", file.toString())).isZero();
  }

  @SuppressWarnings("unchecked")
  Cluster.Builder<Void, Void> cluster(String name) throws IOException, ClassNotFoundException {
    ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
    return Clusters.of((Class<? extends ClusterMain<Void, Void>>) loader.loadClass(name));
  }

  /** Called in the workers. */
  public static String body() {
    if (System.getProperty(SLOW) != null && Path.of(System.getProperty(SLOW)).toFile().mkdir()) {
      // Longer than Jetty lets a connection idle during its stop.
      Await.elapse(Duration.ofMillis(1_500));
    }
    return Long.toString(ProcessHandle.current().pid());
  }
}
