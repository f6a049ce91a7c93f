package dev.safeexec.errorprone.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SharedFileTest {
  @Test
  void modulesThatEndAtOnceLoseNoEdit(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("new/report");
    Callable<Void> edit =
        () -> {
          SharedFile.edit(file, old -> old + "x");
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(200, edit))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(file).hasContent("x".repeat(200));
  }
}
