package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TourTest {
  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  void everyStepHasTheOutcomeThatItsTitlePromises(String engine) {
    var tour = SampleRuns.sampleOn(engine, "tour").run();
    assertThat(tour.stdout().text())
        .containsSubsequence(
            "-> git version",
            "-> [ Tom's \"notes\"; echo $HOME * ]",
            "-> 999999 lines, which add up to 499999500000",
            "-> ExitException: cat",
            "-> OutputLimitException: yes",
            "-> ExecTimeoutException",
            ", is gone.",
            "-> ArgumentRejectedException");
    assertThat(tour.stderr().text()).isEmpty();
  }
}
