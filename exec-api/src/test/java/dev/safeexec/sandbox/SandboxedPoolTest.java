package dev.safeexec.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
@LeakChecked
class SandboxedPoolTest {
  /** Answers with the file's text, or with why it cannot be read. */
  public static final class Read implements Task<Path, String> {
    @Override
    public String run(Path file) {
      try {
        return Files.readString(file);
      } catch (IOException e) {
        return e.getClass().getSimpleName();
      }
    }
  }

  @Test
  void everyWorkerReadsItsGrantAndNeitherAnotherFileNorItsParent(@TempDir Path directory)
      throws IOException {
    Sandboxes.need();
    Path granted = Files.writeString(directory.resolve("granted"), "granted");
    Path secret = Files.writeString(directory.resolve("secret"), "secret");
    Path parent = Path.of("/proc/" + ProcessHandle.current().pid() + "/environ");
    Sandbox box = Sandbox.create().read(granted, Path.of("/proc"));
    try (var pool = WorkerPool.of(Read.class).workers(1).recycleAfter(3).sandbox(box).start()) {
      for (int worker = 0; worker < 2; worker++) {
        assertThat(pool.call(granted)).isEqualTo("granted");
        assertThat(pool.call(secret)).isEqualTo("AccessDeniedException");
        assertThat(pool.call(parent)).isEqualTo("AccessDeniedException");
      }
    }
    try (var pool = WorkerPool.of(Read.class).workers(1).start()) {
      assertThat(pool.call(secret)).isEqualTo("secret");
      assertThat(pool.call(parent)).contains("PATH=");
    }
  }
}
