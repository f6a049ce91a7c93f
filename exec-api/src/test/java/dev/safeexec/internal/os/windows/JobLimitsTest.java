package dev.safeexec.internal.os.windows;

import static dev.safeexec.internal.os.LimitsSpec.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.internal.os.LimitsSpec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The offsets and flags are those of JOBOBJECT_EXTENDED_LIMIT_INFORMATION in MinGW's winnt.h. */
@Tag("one-engine")
class JobLimitsTest {
  private final JobLimits limits =
      new JobLimits(new LimitsSpec(5L << 30, 1_000_000_050, NONE, 3, NONE, null), true);

  @Test
  void limitsAreWrittenInWindowsUnitsWithRoomForTheConsolesHost() {
    ByteBuffer written = written(limits, true);
    assertThat(written.getLong(8)).isEqualTo(10_000_001);
    assertThat(written.getInt(16)).isEqualTo(0x260C);
    assertThat(written.getInt(40)).isEqualTo(4);
    assertThat(written.getLong(120)).isEqualTo(5L << 30);
  }

  @Test
  void leftoversKeepTheirLimitsAndOutliveTheJob() {
    assertThat(written(limits, false).getInt(16)).isEqualTo(0x060C);
  }

  @Test
  void cpuTimeIsPassedWhenItIsUsedUp() {
    assertThat(limits.passedByCpuTime(1_000_000_000)).isNull();
    assertThat(limits.passedByCpuTime(1_000_000_100).name()).isEqualTo("cpuTime");
  }

  @Test
  void anOuterJobsLimitIsNotTakenForOurs() {
    assertThat(new JobLimits(null, true).reportedBy(10)).isNull();
  }

  private static ByteBuffer written(JobLimits limits, boolean killOnClose) {
    ByteBuffer information = ByteBuffer.allocate(JobLimits.SIZE).order(ByteOrder.LITTLE_ENDIAN);
    limits.write(information, killOnClose);
    return information;
  }
}
