package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.RunListener;
import dev.safeexec.command.StartException;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's recipes, compiled from their pages. */
@Timeout(120)
class RecipesTest {
  @TempDir Path dir;

  private Class<?> compile(String page, String name) throws IOException, ClassNotFoundException {
    String code = Page.read(Page.CHECKOUT.resolve(page)).block("java", "class " + name);
    Path classes = Files.createDirectory(dir.resolve("classes"));
    Path source = Files.writeString(classes.resolve(name + ".java"), Imports.of(code, code) + code);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", source.toString())).isZero();
    return new URLClassLoader(new URL[] {classes.toUri().toURL()}).loadClass(name);
  }

  @Test
  void micrometerListenerCountsWhatRunsAndTimesWhatEnded() throws Exception {
    MeterRegistry registry = new SimpleMeterRegistry();
    var constructor =
        compile("docs/observability.md", "RunMetrics").getDeclaredConstructor(MeterRegistry.class);
    constructor.setAccessible(true);
    RunListener metrics = (RunListener) constructor.newInstance(registry);

    Child child = Command.of("sleep", "120").label("nap").listener(metrics).spawn();
    assertThat(registry.get("exec.running").tag("name", "nap").gauge().value()).isOne();
    child.stop();
    assertThatThrownBy(Command.of("no-such-program").label("nap").listener(metrics)::run)
        .isInstanceOf(StartException.class);

    assertThat(registry.get("exec.running").tag("name", "nap").gauge().value()).isZero();
    assertThat(registry.get("exec.runs").tag("outcome", "STOPPED").timer().count()).isOne();
    assertThat(registry.get("exec.runs").tag("outcome", "NOT_STARTED").timer().count()).isOne();
  }

  private Path picture(String name, int width) throws IOException {
    Path file = dir.resolve(name);
    ImageIO.write(new BufferedImage(width, 1, BufferedImage.TYPE_INT_RGB), "png", file.toFile());
    return file;
  }

  private static List<ProcessHandle> programsOf(WorkerPool<?, ?> pool) {
    return ProcessHandle.of(pool.stats().workers().get(0)).orElseThrow().descendants().toList();
  }

  @Test
  @SuppressWarnings("unchecked")
  void exiftoolStaysWarmBetweenTasksAndEndsWithThePool() throws Exception {
    try {
      Command.of("exiftool", "-ver").run();
    } catch (StartException missing) {
      assumeTrue(System.getenv("CI") != null, "This test needs exiftool on the PATH");
      throw missing;
    }
    var recipe = (Class<Task<Path, List<String>>>) compile("docs/worker-pool.md", "ReadTags");
    List<ProcessHandle> last;
    try (var pool = WorkerPool.of(recipe).workers(1).start()) {
      List<ProcessHandle> warm = programsOf(pool);
      assertThat(pool.call(picture("-execute", 3))).contains("ImageWidth: 3");
      assertThat(pool.call(picture("Tom's, #2 *.png", 5))).contains("ImageWidth: 5");
      assertThatThrownBy(() -> pool.call(picture("a\n-delete_original", 1)))
          .hasMessageContaining("line end");
      assertThat(pool.call(Files.writeString(dir.resolve("empty"), "")))
          .anyMatch(line -> line.startsWith("Error"));
      assertThat(programsOf(pool)).hasSize(1).isEqualTo(warm);

      warm.get(0).destroyForcibly();
      warm.get(0).onExit().join();
      assertThat(pool.call(picture("after.png", 7))).contains("ImageWidth: 7");
      last = programsOf(pool);
    }
    assertThat(last).hasSize(1).noneMatch(ProcessHandle::isAlive);
  }
}
