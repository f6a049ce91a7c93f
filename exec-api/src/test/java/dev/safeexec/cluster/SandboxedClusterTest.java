package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
@LeakChecked
class SandboxedClusterTest {
  private static final Sandbox ONLINE = Sandbox.create().network();

  @BeforeAll
  static void needSandboxes() {
    Sandboxes.need();
  }

  @Test
  void aReloadLosesNoRequest() {
    Limits limits = Limits.create().memory(256 << 20);
    ReloadTest.reloadUnderLoad(Clusters.of(PlainSite.class).sandbox(ONLINE).limits(limits), 1);
  }

  @Test
  void aWorkerAndItsReplacementReadOnlyTheirGrant(@TempDir Path directory) throws IOException {
    Path settings = Files.createFile(directory.resolve("settings"));
    assertThatThrownBy(reading(settings).sandbox(ONLINE)::start)
        .hasStackTraceContaining("AccessDeniedException");

    try (Cluster cluster = reading(settings).sandbox(ONLINE.read(settings)).start()) {
      long first = Client.pidAt(cluster.address());
      Clusters.kill(first);
      Await.until(
          "a replacement",
          () ->
              cluster.status().stream()
                  .anyMatch(worker ->
                      worker.pid() != first && worker.state() == WorkerStatus.State.READY));
      long second = Client.pidAt(cluster.address());
      assertThat(second).isNotEqualTo(first);
      assertThat(Path.of("/proc/" + second + "/status")).content().contains("NoNewPrivs:\t1");
    }
  }

  private static Cluster.Builder<Void, Void> reading(Path settings) {
    return Clusters.of(PlainSite.class).args(settings.toString());
  }

  @Test
  void aSandboxWithoutTheNetworkIsRefused() {
    assertThatIllegalStateException()
        .isThrownBy(Clusters.of(PlainSite.class).sandbox(Sandbox.create())::start)
        .withMessageContaining("network()");
  }
}
