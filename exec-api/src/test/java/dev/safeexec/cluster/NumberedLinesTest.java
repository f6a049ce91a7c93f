package dev.safeexec.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class NumberedLinesTest {
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private final NumberedLines one = new NumberedLines(1, new PrintStream(seen, false, UTF_8));
  private final NumberedLines two = new NumberedLines(2, new PrintStream(seen, false, UTF_8));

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
    one.write(new byte[NumberedLines.MAX_LINE_BYTES]);

    assertThat(seen.size()).isEqualTo("[1] \n".length() + NumberedLines.MAX_LINE_BYTES);
  }
}
