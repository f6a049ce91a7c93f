package dev.safeexec.internal.os.linux.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.internal.os.linux.libc.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the compiled filter in a small interpreter, for calls that no test program can make. */
@Tag("one-engine")
class VerdictTest {
  private static final int OWN = Syscall.X86_64 ? 0xc000003e : 0xc00000b7;
  private static final int ALLOW = 0x7fff0000;
  private static final int NO_SUCH_CALL = 0x50000 | ErrnoException.ENOSYS;

  @Test
  void aSearchFindsTheVerdictOfEveryNumberInATableTooLongForShortJumps() {
    var random = new Random(1);
    int[] errnos = random.ints(700, 0, 40).toArray();
    List<Verdict> shared = IntStream.range(0, 40).mapToObj(Verdict::fail).toList();
    Verdict search = Verdict.byNumber(Arrays.stream(errnos).mapToObj(shared::get).toList());
    for (int number = 0; number < 800; number++) {
      assertThat(run(search, OWN, number)).isEqualTo(0x50000 | errnos[Math.min(number, 699)]);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {335, 423, 457, 1000, 0x40000000, 0x40000029, -1})
  void aCallThatTheTableDoesNotKnowDoesNotExist(int number) {
    assertThat(run(FilterTable.build(Network.ALL, 6), OWN, number)).isEqualTo(NO_SUCH_CALL);
  }

  @Test
  void aCallOfAnotherArchitectureKills() {
    Verdict filter = FilterTable.build(Network.ALL, 6);
    assertThat(run(filter, OWN, 3)).isEqualTo(ALLOW);
    assertThat(run(filter, 0x40000003, 3)).isEqualTo(0x80000000);
  }

  @Test
  void bitsThatTheKernelIgnoresDoNotHideAnArgument() {
    Verdict filter = FilterTable.build(Network.NONE, 6);
    int ioctl = Syscall.X86_64 ? 16 : 29;
    assertThat(run(filter, OWN, ioctl, 0, 0x5401)).as("TCGETS").isEqualTo(ALLOW);
    assertThat(run(filter, OWN, ioctl, 0, 1L << 32 | 0x5412)).as("TIOCSTI").isNotEqualTo(ALLOW);
    int prlimit = ProcessCall.PRLIMIT.number;
    assertThat(run(filter, OWN, prlimit, 0, 10, 0)).as("reading the mark").isEqualTo(ALLOW);
    assertThat(run(filter, OWN, prlimit, 0, 10, 1L << 32)).as("setting it").isNotEqualTo(ALLOW);
  }

  @Test
  void aProgramCannotListenToItsOwnCalls() {
    Verdict filter = FilterTable.build(Network.NONE, 6);
    int seccomp = Syscall.X86_64 ? 317 : 277;
    assertThat(run(filter, OWN, seccomp, 1, 0)).isEqualTo(ALLOW);
    assertThat(run(filter, OWN, seccomp, 1, 8)).isNotEqualTo(ALLOW);
  }

  private static int run(Verdict filter, int architecture, int number, long... arguments) {
    ByteBuffer data = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
    data.putInt(number).putInt(architecture).putLong(0).asLongBuffer().put(arguments);
    List<Long> code = BpfWriter.write(filter);
    int value = 0;
    for (int at = 0; ; at++) {
      long instruction = code.get(at);
      int operand = (int) (instruction >> 32);
      int ifTrue = (int) (instruction >> 16 & 0xff);
      int ifFalse = (int) (instruction >> 24 & 0xff);
      switch ((int) instruction & 0xffff) {
        case 0x20 -> value = data.getInt(operand);
        case 0x54 -> value &= operand;
        case 0x05 -> at += operand;
        case 0x15 -> at += value == operand ? ifTrue : ifFalse;
        case 0x35 -> at += Integer.compareUnsigned(value, operand) >= 0 ? ifTrue : ifFalse;
        case 0x45 -> at += (value & operand) != 0 ? ifTrue : ifFalse;
        case 0x06 -> {
          return operand;
        }
        default -> throw new AssertionError(Long.toHexString(instruction));
      }
    }
  }
}
