package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real servers, exactly as the guide sets them up. */
@LeakChecked
class GuideTest {
  @TempDir static Path directory;
  private static GuideSites sites;

  @BeforeAll
  static void compile() throws IOException {
    sites = new GuideSites(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"JettySite", "NettySite", "JdkSite"})
  @Timeout(600)
  void reloadUnderLoadLosesNoRequest(String site) throws Exception {
    ReloadTest.reloadUnderLoad(sites.cluster(site), ReloadTest.RELOADS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"JettySite", "NettySite", "JdkSite"})
  @Tag("one-engine")
  void slowRequestOutlastsTheGraceAndIsAnswered(String site) throws Exception {
    Path begun = directory.resolve(site + "-begun");
    Cluster cluster =
        sites
            .cluster(site)
            .jvmOptions("-D" + GuideSites.SLOW + "=" + begun)
            .keepAliveGrace(Duration.ofMillis(10))
            .start();
    try (cluster;
        Client client = new Client(cluster.address()).ask("/", false)) {
      long pid = Clusters.pids(cluster).get(0);
      Await.until("the request to begin", () -> Files.exists(begun));

      cluster.close();

      assertThat(client.answer()).isEqualTo(pid);
    }
  }

  @Test
  @Tag("one-engine")
  void idleKeepAliveClientDoesNotStallADrain() throws Exception {
    List<ClusterEvent> events = new CopyOnWriteArrayList<>();
    var builder = sites.cluster("JettySite").drainTimeout(Duration.ofHours(1));
    Cluster cluster = builder.keepAliveGrace(Duration.ofMillis(10)).onEvent(events::add).start();
    try (cluster;
        Client idle = new Client(cluster.address())) {
      idle.ask("/", true).answer();

      cluster.close();

      assertThat(events).last().extracting("exitCode").isEqualTo(0);
    }
  }
}
