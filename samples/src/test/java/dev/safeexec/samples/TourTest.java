package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.sandbox.Sandbox;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TourTest {
  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  void everyStepHasTheOutcomeThatItsTitlePromises(String engine) {
    var tour = SampleRuns.sampleOn(engine, "tour").run();
    assertThat(tour.stdout().text())
        .containsSubsequence(
            "-> [ Tom's \"notes\"; echo $HOME * ]",
            "-> 999999 lines, which add up to 499999500000",
            "-> ExitException",
            "NoSuchFileException",
            "-> OutputLimitException",
            "-> ExecTimeoutException",
            ", is gone.",
            "-> ArgumentRejectedException",
            "A sandbox hides")
        .doesNotContain("hunter2");
    if (engine.equals("linux") && Sandbox.support().isAvailable()) {
      assertThat(tour.stdout().text()).contains("AccessDeniedException");
    }
    assertThat(tour.stderr().text()).isEmpty();
  }
}
