package dev.safeexec.internal.os.windows;

import static dev.safeexec.internal.os.LimitsSpec.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect.Simple;
import dev.safeexec.testing.NativeCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs Windows or Wine, but cannot be reached through the public API. */
@EnabledOnOs(value = OS.WINDOWS, disabledReason = "it calls kernel32")
@Timeout(120)
class WindowsNativeTest {
  @ParameterizedTest
  @ValueSource(
      ints = {874, 932, 936, 949, 950, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258})
  void everyHarmfulLookAlikeOfACodePageIsRefused(int page) {
    var convert = NativeCalls.function("WideCharToMultiByte", 8);
    MemorySegment wide = Arena.global().allocate(ValueLayout.JAVA_CHAR);
    MemorySegment narrow = Arena.global().allocate(4);
    int harmful = 0;
    for (int c = 0x80; c < 0xFFFF; c++) {
      wide.set(ValueLayout.JAVA_CHAR, 0, (char) c);
      int length =
          convert.applyAsInt(new long[] {page, 0, wide.address(), 1, narrow.address(), 4, 0, 0});
      byte first = narrow.get(ValueLayout.JAVA_BYTE, 0);
      if (length == 1 && "\"\\/ \t-".indexOf(first) >= 0) {
        String value = (first == '-' ? "" : "a") + (char) c;
        assertThatThrownBy(() -> BestFit.of(page).requireHarmless(List.of(value)), "U+%04X", c)
            .isInstanceOf(LaunchException.class);
        harmful++;
      }
    }
    assertThat(harmful).isPositive();
  }

  /** Wine never sends these messages, so the test hands them over. */
  @ParameterizedTest
  @CsvSource({"10, memory", "3, processes"})
  void aJobsMessageOfAPassedLimitEndsTheTree(int message, String limit) throws Exception {
    ProcessSpec reader =
        new ProcessSpec(
            Path.of(WindowsProgram.ofSystem("cmd.exe")),
            List.of(OsString.of("cmd"), OsString.of("/d")),
            null,
            Map.of(),
            null,
            List.of(Simple.PIPE, Simple.NULL_DEVICE, Simple.MERGE),
            true,
            true,
            null,
            null,
            new LimitsSpec(1L << 30, NONE, NONE, 5, NONE, null),
            false);
    WindowsProcess process = (WindowsProcess) WindowsEngine.probe().start(List.of(reader)).get(0);
    try {
      CountDownLatch exited = new CountDownLatch(1);
      process.watch(exited::countDown);
      assertThat(process.passedLimit()).isNull();
      process.received(message, process.pid());
      exited.await();
      assertThat(process.exit().signal()).isEqualTo("KILL");
      assertThat(process.passedLimit().name()).isEqualTo(limit);
    } finally {
      process.abort();
    }
  }
}
