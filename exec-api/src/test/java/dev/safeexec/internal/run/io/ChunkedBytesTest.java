package dev.safeexec.internal.run.io;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChunkedBytesTest {
  private final ChunkedBytes bytes = new ChunkedBytes(14);

  private int add(String text) {
    return bytes.add(US_ASCII.encode(text));
  }

  @Test
  void arraysGrowByHalfButNeverPastTheLimit() {
    assertThat(add("12345678")).isEqualTo(8);
    assertThat(add("a")).isEqualTo(1);
    assertThat(add("bcdefgh")).isEqualTo(5);
    assertThat(bytes.arrays())
        .map(array -> new String(array, US_ASCII))
        .containsExactly("12345678", "abcd", "ef");
  }

  @Test
  void theTailSurvivesFreeingAllButTheLastArray() {
    add("12345678");
    add("abc");
    bytes.keepLastChunk();
    assertThat(bytes.size()).isEqualTo(3);
    var tail = new ByteQueue(2);
    bytes.copyTailTo(tail, 2);
    assertThat(new String(tail.last(2), US_ASCII)).isEqualTo("bc");
  }
}
