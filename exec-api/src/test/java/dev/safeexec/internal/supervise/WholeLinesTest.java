package dev.safeexec.internal.supervise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class WholeLinesTest {
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private final WholeLines one = new WholeLines("[1] ", seen);
  private final WholeLines two = new WholeLines("[2] ", seen);

  @Test
  void linesWrittenInPiecesDoNotMix() throws IOException {
    byte[] text = "привет\r\n".getBytes(UTF_8);

    one.write(text, 0, 3);
    two.write("a\nb".getBytes(UTF_8));
    one.write(text, 3, text.length - 3);
    two.close();

    assertThat(seen.toString(UTF_8)).isEqualTo("[2] a\n[1] привет\r\n[2] b\n");
  }

  @Test
  void endlessLineIsPassedOnInParts() throws IOException {
    one.write(new byte[WholeLines.MAX_LINE_BYTES]);

    assertThat(seen.size()).isEqualTo("[1] \n".length() + WholeLines.MAX_LINE_BYTES);
  }
}
