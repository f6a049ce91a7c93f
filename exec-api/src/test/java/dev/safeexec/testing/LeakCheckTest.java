package dev.safeexec.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.channels.Pipe;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shows that the probes behind the leak checks see what they look for. */
@LeakChecked
@Tag("one-engine")
class LeakCheckTest {
  @Test
  void anOrphanIsFound(Sleepers sleepers) throws Exception {
    new ProcessBuilder("sh", "-c", "sleep $0 &", sleepers.seconds()).start().waitFor();
    sleepers.awaitAsleep(1);
    assertThatThrownBy(sleepers::assertGone).hasMessageContaining(sleepers.seconds());
    sleepers.kill();
  }

  @Test
  void anOpenPipeIsFound() throws Exception {
    var before = Resources.descriptors();
    Pipe pipe = Pipe.open();
    assertThat(Resources.descriptors()).filteredOn(open -> !before.contains(open)).hasSize(2);
    pipe.sink().close();
    pipe.source().close();
  }
}
