package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TransferTest {
  @Test
  void onlyCopyingNeedsMemoryForTheDataTwice() {
    List<String> lines =
        SampleRuns.sample("transfer").args("--megabytes", "256").run().stdout().lines();

    assertThat(lines).hasSize(3);
    assertThat(peakOf(lines.get(0), "copy")).isGreaterThan(2 * 256);
    assertThat(peakOf(lines.get(1), "transfer")).isBetween(256, 2 * 256);
  }

  private static int peakOf(String line, String way) {
    assertThat(line).matches(way + " +handed over in +[\\d.]+ ms, .* \\d+ MB");
    return Integer.parseInt(line.replaceAll(".* (\\d+) MB", "$1"));
  }
}
