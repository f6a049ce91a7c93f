package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Preconditions;
import com.google.common.io.MoreFiles;
import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's program by the manual's recipe for an AOT cache. */
@Tag("published")
class StartupCacheTest {
  @TempDir Path dir;

  @Test
  void aCachedJvmLoadsTheLibraryFromItsCacheAndWorksAsBefore() throws Exception {
    Page readme = Page.readme();
    Path lib = Files.createDirectory(dir.resolve("lib"));
    Path api = Files.copy(Published.jar("exec-api", ""), lib.resolve("exec-api.jar"));
    var guava = Preconditions.class.getProtectionDomain().getCodeSource().getLocation();
    Files.copy(Path.of(guava.toURI()), lib.resolve("guava.jar"));
    Path source =
        Files.writeString(dir.resolve("Hello.java"), readme.block("java", "class Hello {"));
    tool("javac", "-proc:none", "-cp", api.toString(), "-d", dir.toString(), source.toString());
    tool("jar", "-cf", lib.resolve("hello.jar").toString(), "-C", dir.toString(), "example");

    String recipe = Page.read(Page.CHECKOUT.resolve("docs/performance.md")).block("sh", "AOTCache");
    Path logs = Files.createDirectory(dir.resolve("logs"));
    Path java = Path.of(System.getProperty("java.home"), "bin");
    String output =
        Command.of("sh", "-e")
            .stdin(Source.text(recipe))
            .directory(dir)
            .env("PATH", java + File.pathSeparator + System.getenv("PATH"))
            .env("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=logs/%p")
            .timeout(Duration.ofMinutes(2))
            .run()
            .stdout()
            .text();

    String expected = readme.block("text", "4 letters");
    assertThat(output).containsSubsequence(expected, expected).endsWith(expected);
    var lines = new ArrayList<String>();
    for (Path log : MoreFiles.listFiles(logs)) {
      lines.addAll(Files.readAllLines(log));
    }
    assertThat(lines)
        .filteredOn(line -> line.contains(Command.class.getName() + " source:"))
        .anyMatch(line -> line.endsWith("shared objects file"));
  }

  private static void tool(String name, String... args) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }
}
