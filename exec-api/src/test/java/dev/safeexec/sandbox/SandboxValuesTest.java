package dev.safeexec.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class SandboxValuesTest {
  @Test
  void aSandboxIsAnImmutableValue() {
    Path file = Path.of("a").toAbsolutePath();
    Sandbox box = Sandbox.create().read(Path.of("a"), file).connect(443);
    assertThat(box.write(file).network()).isNotEqualTo(box);
    assertThat(box)
        .isEqualTo(Sandbox.create().connect(443).read(file))
        .hasToString("Sandbox[read " + file + ", connect 443]");
  }

  @Test
  void aBlankPathDoesNotGrantTheWorkingDirectory() {
    assertThatThrownBy(() -> Sandbox.create().write(Path.of(""))).hasMessageContaining("empty");
  }

  @Test
  void valuesOutOfRangeAreRefusedByName() {
    assertThatThrownBy(() -> Sandbox.create().connect(65_536)).hasMessageContaining("65536");
    assertThatThrownBy(() -> Limits.create().memory(2048 << 20)).hasMessageContaining("memory");
    assertThatThrownBy(() -> Limits.create().cpuTime(Duration.ZERO))
        .hasMessageContaining("cpuTime");
  }

  @Test
  void ofTwoLimitsTheLowerHolds() {
    Limits first = Limits.create().memory(2 << 20).processes(3);
    assertThat(first.and(Limits.create().memory(1 << 20).processes(4).openFiles(9)))
        .hasToString("Limits[memory 1 MiB, processes 3, openFiles 9]");
  }

  @Test
  void usageIsRoundedForPeople() {
    assertThat(new Usage(Duration.ofNanos(1_250_400_000), OptionalLong.of(50_000_000)))
        .hasToString("1.25 s of CPU time, 48 MiB at the peak");
  }
}
