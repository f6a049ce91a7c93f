package dev.safeexec.internal.ipc.jvm;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.Quick;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
@Tag("one-engine")
class ClassArchiveTest {
  private static final String PROPERTY = "safeexec.cache.dir";

  @TempDir Path dir;
  private final String usual = System.getProperty(PROPERTY);

  static final class Reporter implements ForkMain<Void, String> {
    @Override
    public void run(Channel<Void, String> parent) {
      List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
      parent.send(options + " " + System.getProperty("java.vm.info"));
      parent.messages().forEach(nothing -> {});
    }
  }

  @BeforeEach
  void chooseCache() {
    System.setProperty(PROPERTY, dir.toString());
  }

  @AfterEach
  void restoreCache() {
    System.setProperty(PROPERTY, Objects.requireNonNullElse(usual, ""));
  }

  private Path jar(char content) throws IOException {
    Path jar = dir.resolve("an app.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("resource " + content));
    }
    return jar;
  }

  private List<String> cached() {
    return List.of(dir.resolve("safe-exec").toFile().list());
  }

  private static String report(Fork.Builder<Void, String> builder) {
    try (var fork = builder.start()) {
      return fork.receive();
    }
  }

  @Test
  void archiveIsBuiltForAJvmThatLastsAndUsedOnlyWhileItsJarsAreUnchanged() throws IOException {
    Path jar = jar('a');
    var builder =
        Fork.of(Reporter.class)
            .jvmOptions(Quick.OPTIONS)
            .classPath(jar, Jvm.locationOf(Reporter.class));
    assertThat(report(builder)).doesNotContain("SharedArchiveFile");
    assertThat(cached()).isEmpty();

    try (var lasting = builder.start()) {
      Await.until(
          "the archive",
          ofMinutes(1),
          () -> cached().stream().anyMatch(name -> name.endsWith(".jsa")));
      assertThat(report(builder)).contains("SharedArchiveFile=" + dir.toRealPath(), "sharing");
      assertThat(lasting.receive()).doesNotContain("SharedArchiveFile");
    }
    assertThat(cached()).hasSize(1);

    // The JVM's own check would pass: the size and the time are the same.
    long size = Files.size(jar);
    var time = Files.getLastModifiedTime(jar);
    assertThat(Files.setLastModifiedTime(jar('b'), time)).hasSize(size);
    assertThat(report(builder)).doesNotContain("SharedArchiveFile");
  }

  @Test
  void directoryThatAnotherUserCouldChangeIsNotUsed() throws IOException {
    Path cache = PrivateCache.directory();
    assertThat(Files.getPosixFilePermissions(cache))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));

    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(PrivateCache.directory()).isNull();
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(PrivateCache.directory()).isEqualTo(cache);

    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(PrivateCache.directory()).isNull();
    Files.delete(cache);
    Files.createSymbolicLink(cache, Files.createTempDirectory(dir, "elsewhere"));
    assertThat(PrivateCache.directory()).isNull();
  }
}
